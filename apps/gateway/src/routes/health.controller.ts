import { Envelopes, RunnerClient, subjects } from '@muster/bus';
import { Refusal, type Routes, routes, workerRpc } from '@muster/contracts';
import { Db, ping } from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';
import { openApiDocument } from '../http/openapi.ts';

const PING_MS = 2000;

@Controller()
export class HealthController {
  private document: Record<string, unknown> | undefined;

  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Envelopes) private readonly envelopes: Envelopes,
    @Inject(RunnerClient) private readonly runners: RunnerClient,
  ) {}

  @Handle(routes.getHealth)
  async health(_: Call<Routes['getHealth']>): Promise<{ status: 'ok' }> {
    return { status: 'ok' };
  }

  @Handle(routes.getReadiness)
  async readiness(_: Call<Routes['getReadiness']>): Promise<{ status: 'ok' }> {
    const worker = this.envelopes.request(subjects.anyWorker(workerRpc.ping), workerRpc.ping, {}, PING_MS);
    const [runner] = await Promise.all([this.runners.hello(), worker, ping(this.db, PING_MS)]);
    if (!runner) throw new Refusal('unavailable', 'No tool-runner answers.');
    return { status: 'ok' };
  }

  @Handle(routes.getOpenApi)
  async openApi(_: Call<Routes['getOpenApi']>): Promise<Record<string, unknown>> {
    this.document ??= openApiDocument();
    return this.document;
  }
}
