import { Envelopes, subjects } from '@muster/bus';
import type { ReplyOf, RequestOf } from '@muster/contracts';
import { isOwnAndPrivate, viewSession, withOpenCredential } from '@muster/db';
import { Serve } from '@muster/service-kit';
import { WorkerServices } from '@muster/worker-kit';
import { Controller, Inject } from '@nestjs/common';
import { findServerAs } from '../queries/servers.ts';
import { getPromptRpc, type PromptAnswer } from '../rules/runner-rpc.ts';
import { extensionsWorkerRpc } from '../rules/worker-rpc.ts';
import { checkServer } from './check-server.ts';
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
  async check(request: RequestOf<typeof extensionsWorkerRpc.checkServer>): Promise<Record<string, never>> {
    await checkServer(this.services, this.servers, request);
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
