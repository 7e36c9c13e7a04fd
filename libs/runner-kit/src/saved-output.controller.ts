import { BlobStoreError } from '@muster/blobs';
import { Envelopes } from '@muster/bus';
import { type RequestOf, runnerRpc } from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { startOf } from '@muster/tools';
import { Controller, Inject } from '@nestjs/common';
import { Executor } from './calls/executor.ts';
import { thisRunner } from './incarnation.ts';
import { PolledJobs } from './long-poll.ts';

@Controller()
export class SavedOutputController {
  private readonly saving = new PolledJobs<{ text: string; ref?: string }>();

  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Executor) private readonly executor: Executor,
  ) {}

  @Serve(thisRunner, runnerRpc.saveOutput)
  async save({
    sessionId,
    callId,
    text,
    shownChars,
  }: RequestOf<typeof runnerRpc.saveOutput>): Promise<{ text: string; ref?: string }> {
    const { saved } = this.executor;
    const start = await this.saving.ask(callId, async () => {
      const start = await startOf(text, shownChars, { callId, saved: saved.of(sessionId) });
      return saved.store(sessionId).then(() => start);
    });
    // Unlike "not yet", this does not count against the time that the worker gives a runner.
    if (!start) throw new BlobStoreError('The blob store is slow. Try again shortly.');
    return start;
  }
}
