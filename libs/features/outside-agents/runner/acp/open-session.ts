import {
  client,
  type NewSessionRequest,
  type NewSessionResponse,
  RequestError,
} from '@agentclientprotocol/sdk/unstable';
import { Refusal } from '@muster/contracts';
import type { AgentModels } from '../../contract/outside.ts';
import { presetNamed } from '../../contract/presets.ts';
import type { AgentAccess } from '../../contract/values.ts';
import { AgentProcess, type Launch } from './agent-process.ts';
import { SessionModels } from './models.ts';

export interface AgentSession {
  id: string;
  models: SessionModels;
}

/** Takes the `earlier` session up again if the agent can, and otherwise opens a new one. */
export async function openSession(
  program: AgentProcess,
  access: AgentAccess,
  folder: string,
  earlier?: string,
): Promise<AgentSession> {
  const { agent } = program;
  const preset = presetNamed(access.preset);
  const fs = { readTextFile: !preset?.readsByItself, writeTextFile: true };
  const { loadSession, sessionCapabilities } = (await program.initialize({ fs })).agentCapabilities ?? {};
  const place: NewSessionRequest = { cwd: folder, mcpServers: [], _meta: preset?.sessionMeta };
  const method = sessionCapabilities?.resume ? 'session/resume' : loadSession && 'session/load';
  const resumed =
    earlier &&
    method &&
    (await program.promptly(agent.request(method, { ...place, sessionId: earlier })).then(
      (reply): NewSessionResponse => ({ ...reply, sessionId: earlier }),
      () => undefined,
    ));
  const opened = resumed || (await program.promptly(agent.request('session/new', place)));
  const { sessionId, modes } = opened;
  if (preset && modes?.currentModeId !== preset.mode)
    await program.promptly(agent.request('session/set_mode', { sessionId, modeId: preset.mode }));
  return { id: sessionId, models: new SessionModels(opened) };
}

export function explainFailure(program: AgentProcess, { name, preset }: AgentAccess, error: unknown): string {
  if (!(error instanceof RequestError) || error.code !== RequestError.authRequired().code)
    return program.explain(error);
  const key = presetNamed(preset)?.keyVariable;
  const otherWay = key ? `\nAn admin can instead give it a key: muster agent set ${name} --var ${key}` : '';
  return `Sign in to it first, in the settings or with: muster agent login ${name}${otherWay}`;
}

/** An agent names its models only once a session is open. */
export async function modelsOf(launch: Launch, access: AgentAccess, folder: string): Promise<AgentModels> {
  const program = new AgentProcess(launch, client({ name: 'muster' }));
  try {
    return (await openSession(program, access, folder)).models.offered;
  } catch (error) {
    throw new Refusal('conflict', `${access.name}: ${explainFailure(program, access, error)}`);
  } finally {
    await program.stop();
  }
}
