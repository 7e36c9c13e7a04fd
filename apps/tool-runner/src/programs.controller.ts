import { Envelopes } from '@muster/bus';
import { type AdvanceReply, type AdvanceRequest, type RequestOf, runnerRpc } from '@muster/contracts';
import { Programs } from '@muster/programs';
import { Serve } from '@muster/service-kit';
import { startOf } from '@muster/tools';
import { Controller, Inject } from '@nestjs/common';
import { Executor } from './executor.ts';
import { Polled } from './hold.ts';
import { thisRunner } from './incarnation.ts';

@Controller()
export class ProgramsController {
  private readonly advancing = new Polled<AdvanceReply>();

  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Programs) private readonly programs: Programs,
    @Inject(Executor) private readonly executor: Executor,
  ) {}

  @Serve(thisRunner, runnerRpc.advanceProgram)
  advance(request: AdvanceRequest): Promise<AdvanceReply | null> {
    return this.advancing.ask(request.requestId, () => this.programs.advance(request));
  }

  @Serve(thisRunner, runnerRpc.freeProgram)
  async free({ sessionId }: RequestOf<typeof runnerRpc.freeProgram>): Promise<Record<string, never>> {
    this.programs.free(sessionId);
    return {};
  }

  @Serve(thisRunner, runnerRpc.saveOutput)
  async save({
    sessionId,
    callId,
    text,
    shownChars,
  }: RequestOf<typeof runnerRpc.saveOutput>): Promise<{ text: string; ref: string }> {
    return startOf(text, shownChars, { callId, saved: this.executor.savedFiles(sessionId) });
  }
}
