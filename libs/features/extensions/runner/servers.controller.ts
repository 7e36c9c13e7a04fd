import { Envelopes } from '@muster/bus';
import type { ReplyOf, RequestOf } from '@muster/contracts';
import { PolledJobs, thisRunner } from '@muster/runner-kit';
import { Serve } from '@muster/service-kit';
import { Controller, Inject } from '@nestjs/common';
import { extensionsRpc, type Probed } from '../rules/runner-rpc.ts';
import { McpServers } from './servers.ts';

@Controller()
export class ServersController {
  private readonly probing = new PolledJobs<Probed>();

  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(McpServers) private readonly servers: McpServers,
  ) {}

  @Serve(thisRunner, extensionsRpc.probeServer)
  probe({
    requestId,
    access,
    copy,
    withheld,
    prompt,
  }: RequestOf<typeof extensionsRpc.probeServer>): Promise<Probed | null> {
    return this.probing.ask(requestId, () =>
      this.servers.probe(requestId, access, { copy, withheld, readOnly: true }, prompt),
    );
  }

  @Serve(thisRunner, extensionsRpc.changedServers)
  async changed({
    sessionId,
    servers,
  }: RequestOf<typeof extensionsRpc.changedServers>): Promise<ReplyOf<typeof extensionsRpc.changedServers>> {
    return this.servers.changed(sessionId, servers);
  }

  @Serve(thisRunner, extensionsRpc.forgetServer)
  async forget({ id }: RequestOf<typeof extensionsRpc.forgetServer>): Promise<Record<string, never>> {
    await this.servers.forget(id);
    return {};
  }
}
