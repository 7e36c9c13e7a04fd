import { Envelopes, subjects } from '@muster/bus';
import { Refusal, workerRpc } from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { Controller, Inject } from '@nestjs/common';
import { Worker } from './worker.ts';

@Controller()
export class WorkerController {
  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Worker) private readonly worker: Worker,
  ) {}

  @Serve(subjects.anyWorker, workerRpc.ping)
  async ping(): Promise<Record<string, never>> {
    if (this.worker.isDraining) throw new Refusal('unavailable', 'The agent-worker is stopping.');
    return {};
  }
}
