import { Envelopes, subjects } from '@muster/bus';
import { NO_INTENT, Refusal, type ReplyOf, type RequestOf, USUAL_WORKSPACE } from '@muster/contracts';
import { isOwnAndPrivate, rulesIn, TEAM, viewSession, withOpenCredential } from '@muster/db';
import { copyToLookAt } from '@muster/features/sessions/queries';
import { policyFor } from '@muster/policy';
import { Serve } from '@muster/service-kit';
import { WorkerServices } from '@muster/worker-kit';
import { Controller, Inject } from '@nestjs/common';
import { withheldFromServer } from '../loop/withheld.ts';
import { findServerAs } from '../queries/servers.ts';
import { getPromptRpc, type PromptAnswer } from '../rules/runner-rpc.ts';
import { extensionsWorkerRpc } from '../rules/worker-rpc.ts';
import type { Plugins } from './plugins/load.ts';
import { PLUGINS } from './plugins/load.ts';
import { KnownServers } from './servers.ts';

@Controller()
export class ExtensionsController {
  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(WorkerServices) private readonly services: WorkerServices,
    @Inject(KnownServers) private readonly servers: KnownServers,
    @Inject(PLUGINS) private readonly loaded: Plugins,
  ) {}

  @Serve(subjects.anyWorker, extensionsWorkerRpc.checkServer)
  async check({ serverId, userId }: RequestOf<typeof extensionsWorkerRpc.checkServer>): Promise<Record<string, never>> {
    const { db, sealer, policies } = this.services;
    const server = await findServerAs(db, serverId, userId);
    if (!server) return {};
    const { workspaceId } = server;
    const rules = workspaceId
      ? await policies.of(workspaceId, true)
      : { settings: USUAL_WORKSPACE, rules: await rulesIn(db, TEAM) };
    const actor = { sessionId: undefined, userId, mode: 'ask', intent: NO_INTENT } as const;
    const withheld = withheldFromServer(server.name, policyFor(rules, actor));
    if (!withheld) throw new Refusal('forbidden', `A rule refuses the tools of ${server.name}, so it is not started.`);
    const stored = workspaceId ? await copyToLookAt(db, workspaceId, userId) : undefined;
    await this.servers.probe(server, stored && withOpenCredential(stored, sealer), withheld);
    return {};
  }

  @Serve(subjects.anyWorker, getPromptRpc)
  async getPrompt({
    sessionId,
    userId,
    serverId,
    prompt,
    withheld,
  }: RequestOf<typeof getPromptRpc>): Promise<PromptAnswer> {
    const { db, sealer } = this.services;
    const view = await viewSession(db, { kind: 'session', id: sessionId }, userId);
    const signer = (await isOwnAndPrivate(db, sessionId, userId)) ? userId : null;
    const server = await findServerAs(db, serverId, signer);
    if (!view || !server) return { problem: 'Its MCP server is gone.' };
    return this.servers.getPrompt(server, withOpenCredential(view, sealer), withheld, prompt);
  }

  @Serve(subjects.anyWorker, extensionsWorkerRpc.plugins)
  async plugins(): Promise<ReplyOf<typeof extensionsWorkerRpc.plugins>> {
    const { tools, skills } = this.loaded;
    return { tools: Array.from(tools, ([name, { tier }]) => ({ name, tier })), skills: [...skills.keys()] };
  }
}
