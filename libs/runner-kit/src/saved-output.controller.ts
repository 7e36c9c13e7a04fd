import { Envelopes } from '@muster/bus';
import { type RequestOf, runnerRpc } from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { startOf } from '@muster/tools';
import { Controller, Inject } from '@nestjs/common';
import { Executor } from './calls/executor.ts';
import { thisRunner } from './incarnation.ts';

@Controller()
export class SavedOutputController {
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
    const start = await startOf(text, shownChars, { callId, saved: saved.of(sessionId) });
    await saved.store(sessionId);
    return start;
  }
}
