import { setImmediate as settled } from 'node:timers/promises';
import {
  type ClientApp,
  type CreateTerminalRequest,
  client,
  RequestError,
  type SessionUpdate,
  type TerminalExitStatus,
} from '@agentclientprotocol/sdk/unstable';
import { quoted } from '@muster/contracts';
import { type AgentCall, OUTSIDE_LIMITS, OUTSIDE_PERMISSION } from '../../contract/values.ts';
import type { Answer, Prompt } from './prompt.ts';
import { permissionFor } from './reports.ts';

const NOT_RUN = 126;

/** Keeps what an agent writes by itself, and the working copy, in step. None of these rejects. */
export interface OwnWork {
  /** For before and after Muster uses the working copy for it. */
  settle(): Promise<void>;
  decided(toolCallId: string, asked: AgentCall['arguments'], isAllowed: boolean): Promise<void>;
  ended(toolCallId: string): Promise<void>;
  /** It has Muster run a command, and so needs no permission to run that itself. */
  handedOver(command: string): Promise<void>;
}

export interface Hosting {
  /** Undefined if it cannot write by itself. */
  own: OwnWork | undefined;
  /** Undefined between messages. */
  prompt(): Prompt | undefined;
  hear(update: SessionUpdate): void;
  /** A path as the tools know it. Without a sandbox, the agent has the host's own. */
  toolPath(path: string): string;
  stopCommand(callId: string): void;
}

interface Terminal {
  answer: Promise<Answer>;
  ended?: Answer;
  byteLimit: number;
}

/** Without arguments, agents mean a whole command line. */
function commandLine({ command, args = [], env = [], cwd }: CreateTerminalRequest, { toolPath }: Hosting): string {
  const folder = toolPath(cwd ?? '.');
  return [
    ...(folder === '.' ? [] : [`cd ${quoted(folder)} || exit`]),
    ...env.map(({ name, value }) => `export ${quoted(name)}=${quoted(value)}`),
    args.length ? quoted(command, ...args) : command,
  ].join('\n');
}

function exitOf({ fields }: Answer): TerminalExitStatus {
  if (!fields) return { exitCode: NOT_RUN };
  return typeof fields.exit_code === 'number' ? { exitCode: fields.exit_code } : { signal: 'SIGKILL' };
}

function outputOf({ ended, byteLimit }: Terminal): { output: string; truncated: boolean } {
  const { fields, text = '' } = ended ?? {};
  const bytes = Buffer.from(fields ? `${fields.stdout ?? ''}${fields.stderr ?? ''}` : text);
  let from = Math.max(bytes.length - byteLimit, 0);
  while ((bytes[from] ?? 0) >> 6 === 0b10) from++;
  return {
    output: bytes.subarray(from).toString(),
    truncated: from > 0 || Boolean(fields?.stdout_truncated || fields?.stderr_truncated),
  };
}

function demandOk(answer: Answer): Answer {
  if (answer.status !== 'ok') throw new RequestError(RequestError.internalError().code, answer.text);
  return answer;
}

/** Answers an agent's requests. Each becomes a call of a tool, so that the gate judges it as it does any other. */
export function hostFor(hosting: Hosting): ClientApp {
  const terminals = new Map<string, Terminal>();
  /** The updates that came before a request are heard first. */
  async function prompt(): Promise<Prompt> {
    await settled();
    await hosting.own?.settle();
    const open = hosting.prompt();
    if (!open) throw RequestError.invalidRequest(undefined, 'no prompt is under way');
    return open;
  }
  function terminal(id: string): Terminal {
    const known = terminals.get(id);
    if (!known) throw RequestError.resourceNotFound(id);
    return known;
  }

  return client({ name: 'muster' })
    .onNotification('session/update', ({ params }) => hosting.hear(params.update))
    .onRequest('fs/read_text_file', async ({ params: { path, line, limit } }) => {
      const args = { path: hosting.toolPath(path), ...(line && { offset: line }), ...(limit && { limit }) };
      const { fields } = demandOk(await (await prompt()).ask('read_file', args).answer);
      if (typeof fields?.text === 'string' && (limit || !fields.next_cursor)) return { content: fields.text };
      throw RequestError.invalidParams(undefined, `${path} is no text, or is too long to be read at once`);
    })
    .onRequest('fs/write_text_file', async ({ params: { path, content } }) => {
      demandOk(await (await prompt()).ask('write_file', { path: hosting.toolPath(path), content }).answer);
      await hosting.own?.settle();
      return {};
    })
    .onRequest('session/request_permission', async ({ params: { toolCall, options } }) => {
      const open = await prompt();
      const { paths, ...args } = permissionFor(open.known(toolCall));
      const named = Array.isArray(paths) && { paths: paths.map(hosting.toolPath) };
      const asked = { ...args, ...named };
      const { status, text } = await open.ask(OUTSIDE_PERMISSION, asked).answer;
      open.refusal = status === 'ok' ? undefined : text;
      await hosting.own?.decided(toolCall.toolCallId, asked, status === 'ok');
      // With "always", the agent would not ask again, and later rules would not be heard.
      const option = options.find(({ kind }) => kind === (status === 'ok' ? 'allow_once' : 'reject_once'));
      const isAnswered = option && !open.cancelling.signal.aborted;
      return { outcome: isAnswered ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
    })
    .onRequest('terminal/create', async ({ params }) => {
      const args = { command: commandLine(params, hosting), timeout_ms: OUTSIDE_LIMITS.commandSeconds * 1000 };
      void hosting.own?.handedOver(params.args?.length ? quoted(params.command, ...params.args) : params.command);
      const { id, answer: result } = (await prompt()).ask('bash', args);
      const answer = result.finally(() => hosting.own?.settle());
      const made: Terminal = { answer, byteLimit: params.outputByteLimit ?? Number.POSITIVE_INFINITY };
      terminals.set(id, made);
      void answer.then((ended) => Object.assign(made, { ended }));
      return { terminalId: id };
    })
    .onRequest('terminal/output', ({ params }) => {
      const known = terminal(params.terminalId);
      return { ...outputOf(known), exitStatus: known.ended && exitOf(known.ended) };
    })
    .onRequest('terminal/wait_for_exit', async ({ params }) => exitOf(await terminal(params.terminalId).answer))
    .onRequest('terminal/kill', ({ params }) => {
      if (!terminal(params.terminalId).ended) hosting.stopCommand(params.terminalId);
      return {};
    })
    .onRequest('terminal/release', ({ params }) => {
      if (!terminal(params.terminalId).ended) hosting.stopCommand(params.terminalId);
      terminals.delete(params.terminalId);
      return {};
    });
}
