import { Envelopes, subjects } from '@muster/bus';
import { anyRunnerRpc, type McpNews, type ReplyOf, type RequestOf, runnerRpc } from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { Controller, Inject } from '@nestjs/common';
import { Polled } from '../hold.ts';
import { thisRunner } from '../incarnation.ts';
import { McpServers } from './servers.ts';

@Controller()
export class ServersController {
  private readonly probing = new Polled<McpNews>();

  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(McpServers) private readonly servers: McpServers,
  ) {}

  @Serve(thisRunner, runnerRpc.probeServer)
  probe({ requestId, access, copy, withheld }: RequestOf<typeof runnerRpc.probeServer>): Promise<McpNews | null> {
    return this.probing.ask(requestId, () => this.servers.probe(requestId, access, { copy, withheld, readOnly: true }));
  }

  @Serve(thisRunner, runnerRpc.changedServers)
  async changed({
    sessionId,
    servers,
  }: RequestOf<typeof runnerRpc.changedServers>): Promise<ReplyOf<typeof runnerRpc.changedServers>> {
    return this.servers.changed(sessionId, servers);
  }

  @Serve(subjects.anyRunner, anyRunnerRpc.forgetServer)
  async forget({ id }: RequestOf<typeof anyRunnerRpc.forgetServer>): Promise<Record<string, never>> {
    await this.servers.forget(id);
    return {};
  }
}
