import { Envelopes } from '@muster/bus';
import {
  type Briefing,
  type CallInCopy,
  type ChangeSummary,
  type EndedProcess,
  type FileText,
  type Inspection,
  type ReplyOf,
  type RequestOf,
  type RunReply,
  type RunRequest,
  runnerRpc,
  SHOWN_TEXT_BYTES,
  type Target,
} from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { runOnFile } from '@muster/tools';
import { type CopyFiles, leadingAway, readTextFile, unkeptAmong } from '@muster/workspace';
import { Controller, Inject } from '@nestjs/common';
import { readBriefing } from './briefing.ts';
import { Calls } from './calls/calls.ts';
import { Commands } from './calls/commands.ts';
import { Executor } from './calls/executor.ts';
import { targetsOf } from './calls/targets.ts';
import { Copies } from './copies/copies.ts';
import type { OpenCopy } from './copies/open-copy.ts';
import { Drain } from './drain.ts';
import { RunnerHooks } from './hooks.ts';
import { thisRunner } from './incarnation.ts';
import { PolledJobs } from './long-poll.ts';
import { SurroundingsReader } from './surroundings.ts';
import { closeTurn } from './work/close-turn.ts';

const RETIRE_MS = 2000;

/** What workers ask of a runner. */
@Controller()
export class RunnerController {
  private readonly opening = new PolledJobs<OpenCopy>();
  private readonly briefing = new PolledJobs<CopyFiles>();
  private readonly weighing = new PolledJobs<Target[]>();
  private readonly finding = new PolledJobs<Target[]>();
  private readonly previewing = new PolledJobs<{ diff: string }>();
  private readonly findingLost = new PolledJobs<string[]>();
  private readonly closing = new PolledJobs<ChangeSummary>();

  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Calls) private readonly calls: Calls,
    @Inject(Copies) private readonly copies: Copies,
    @Inject(Executor) private readonly executor: Executor,
    @Inject(Commands) private readonly commands: Commands,
    @Inject(Drain) private readonly drain: Drain,
    @Inject(RunnerHooks) private readonly hooks: RunnerHooks,
    @Inject(SurroundingsReader) private readonly surroundings: SurroundingsReader,
  ) {}

  @Serve(thisRunner, runnerRpc.locate)
  locate(): Promise<Record<string, never> | null> {
    return this.drain.admit(async () => ({}));
  }

  @Serve(thisRunner, runnerRpc.inspect)
  inspect({
    copy,
    sessionId,
    uses,
    isCommand,
    losing,
  }: RequestOf<typeof runnerRpc.inspect>): Promise<Inspection | null> {
    return this.drain.admit(async () => {
      const opened = await this.opening.ask(copy.id, () => this.copies.open(copy));
      if (!opened) return null;
      const key = JSON.stringify([copy.id, losing]);
      const unkept = losing?.length ? await this.weighing.ask(key, () => unkeptAmong(opened.tracker, losing)) : [];
      if (!unkept) return null;
      const files = this.executor.filesOf(opened, sessionId);
      const named = await targetsOf(this.hooks, { files, settings: copy.settings }, uses, isCommand);
      const away = await leadingAway(files, losing ?? []);
      return { targets: [...named, ...unkept, ...away], canConfine: this.executor.canConfine(opened) };
    });
  }

  @Serve(thisRunner, runnerRpc.findTargets)
  findTargets(call: CallInCopy): Promise<Target[] | null> {
    return this.drain.admit(() => this.finding.ask(call.callId, () => this.executor.findTargets(call)));
  }

  @Serve(thisRunner, runnerRpc.preview)
  preview(call: RequestOf<typeof runnerRpc.preview>): Promise<{ diff: string } | null> {
    return this.previewing.ask(call.callId, async () => ({ diff: await this.executor.preview(call) }));
  }

  @Serve(thisRunner, runnerRpc.readText)
  async readText({ copy, target }: RequestOf<typeof runnerRpc.readText>): Promise<{ text: string }> {
    return { text: (await readTextFile((await this.copies.open(copy)).files, target)).text };
  }

  @Serve(thisRunner, runnerRpc.getFileText)
  async getFileText({ copy, target, encoding }: RequestOf<typeof runnerRpc.getFileText>): Promise<FileText> {
    const { files } = await this.copies.open(copy);
    return runOnFile(files, target, SHOWN_TEXT_BYTES, 'wholeText', { path: target.path, encoding });
  }

  @Serve(thisRunner, runnerRpc.brief)
  async brief(request: RequestOf<typeof runnerRpc.brief>): Promise<Briefing | null> {
    const sources = this.hooks.briefingSources;
    const files = await this.briefing.ask(request.copy.id, () => this.copies.forBriefing(request.copy, sources));
    if (!files) return null;
    const { sessionId } = request;
    const [briefing, surroundings] = await Promise.all([
      readBriefing(files, request, sources),
      sessionId === undefined ? undefined : this.surroundings.read({ ...request, sessionId }),
    ]);
    return { ...briefing, surroundings };
  }

  @Serve(thisRunner, runnerRpc.run)
  run(request: RunRequest): Promise<RunReply> {
    return this.calls.runOrAttach(request);
  }

  @Serve(thisRunner, runnerRpc.confirm)
  async confirm({ calls }: RequestOf<typeof runnerRpc.confirm>): Promise<Record<string, never>> {
    for (const call of calls) this.calls.confirm(call);
    return {};
  }

  @Serve(thisRunner, runnerRpc.closeTurn)
  async closeTurn(turn: RequestOf<typeof runnerRpc.closeTurn>): Promise<ReplyOf<typeof runnerRpc.closeTurn>> {
    const summary = await this.closing.ask(turn.tryId, () => closeTurn(this.copies, turn));
    const storing = this.copies.services.stores.sync?.statusOf(turn.copy.id);
    return summary ?? (storing ? { storing } : null);
  }

  @Serve(thisRunner, runnerRpc.findLostCalls)
  findLostCalls({ copy, turnId, calls }: RequestOf<typeof runnerRpc.findLostCalls>): Promise<string[] | null> {
    const { copies } = this;
    const key = [turnId, ...calls.map(({ callId }) => callId)].join();
    return this.findingLost.ask(key, async () => copies.keptCalls.lostAmong(await copies.stored(copy), turnId, calls));
  }

  @Serve(thisRunner, runnerRpc.endedProcesses)
  async endedProcesses({ calls }: RequestOf<typeof runnerRpc.endedProcesses>): Promise<EndedProcess[]> {
    // The news of an end names the process's log.
    return this.commands.ended(calls.filter(({ sessionId }) => this.executor.saved.isStored(sessionId)));
  }

  /** This runner has been recorded as dead, and its copies are elsewhere. */
  @Serve(thisRunner, runnerRpc.retire)
  async retire(): Promise<Record<string, never>> {
    this.drain.isDead = true;
    process.kill(process.pid, 'SIGTERM');
    // Nothing that it could still finish is of use, and its sandboxes end with it.
    setTimeout(() => process.exit(0), RETIRE_MS);
    return {};
  }
}
