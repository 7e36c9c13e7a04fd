import { setTimeout as sleep } from 'node:timers/promises';
import {
  anyRunnerRpc,
  type CallRef,
  type PlacedCopy,
  type Placement,
  type ReplyOf,
  type Rpc,
  RUNNER_HOLD_MS,
  runnerRpc,
  type WorkingCopy,
} from '@muster/contracts';
import type { z } from 'zod';
import type { Bus } from './bus.ts';
import { type Envelopes, NoReply } from './envelopes.ts';
import { RunnerWatch } from './runner-watch.ts';
import { subjects } from './subjects.ts';

const REPLY_MS = RUNNER_HOLD_MS + 1000;
const RETRY_MS = 200;
const CONFIRM_MS = 100;
const SILENCE_MS = 10_000;

export interface PlacementStore {
  find(copyId: string): Promise<Placement | undefined>;
  offer(copyId: string, runner: string): Promise<void>;
  handOn(copyId: string, runner: string): Promise<string | undefined>;
  isDead(runner: string): Promise<boolean>;
  deadAmong(runners: readonly string[]): Promise<string[]>;
  recordDead(runner: string): Promise<void>;
}

export interface Answered<Reply> {
  runner: string;
  copy: PlacedCopy;
  reply: Reply;
}

function orNoReply(error: unknown): undefined {
  if (!(error instanceof NoReply)) throw error;
  return undefined;
}

/** Finds the runner of a working copy, and tells a runner that is dead from one that is only slow to reach. */
export class RunnerClient {
  private readonly watch: RunnerWatch;
  private readonly stored: CallRef[] = [];

  constructor(
    bus: Bus,
    private readonly envelopes: Envelopes,
    readonly placements: PlacementStore,
  ) {
    this.watch = new RunnerWatch(bus);
  }

  /** Asks each live runner once, and leaves out those that do not answer. */
  async askAll<Request extends z.ZodType, Reply extends z.ZodType>(
    rpc: Rpc<Request, Reply>,
    request: z.output<Request>,
  ): Promise<{ runner: string; reply: z.output<Reply> }[]> {
    const answers = this.watch.live.map(async (runner) => {
      const reply = await this.askOnce(runner, rpc, request, REPLY_MS).catch(orNoReply);
      return reply === undefined ? [] : [{ runner, reply }];
    });
    return (await Promise.all(answers)).flat();
  }

  /** Asks whichever runner answers first. Undefined if none does. */
  hello(askAbout?: string): Promise<ReplyOf<typeof anyRunnerRpc.hello> | undefined> {
    const { hello } = anyRunnerRpc;
    return this.envelopes.request(subjects.anyRunner(hello), hello, { askAbout }, REPLY_MS).catch(orNoReply);
  }

  /** The copy's runner. A copy without one goes to any runner that answers; this waits until one does. */
  async place(copyId: string, signal: AbortSignal): Promise<Placement> {
    for (;;) {
      const placement = await this.placements.find(copyId);
      if (placement) return placement;
      const found = await this.hello();
      const runner = found?.isDraining ? undefined : found?.runner;
      if (runner && !(await this.placements.isDead(runner))) {
        await this.placements.offer(copyId, runner);
        continue;
      }
      if (runner) this.retire(runner);
      await sleep(RETRY_MS, undefined, { signal });
    }
  }

  /** Asks whichever runner has the copy, until a live one has the answer. The request must be safe to repeat. */
  async askAbout<Request extends z.ZodType, Reply extends z.ZodType>(
    workingCopy: WorkingCopy,
    rpc: Rpc<Request, Reply>,
    request: (copy: PlacedCopy) => z.output<Request>,
    signal: AbortSignal,
    lastKnown?: Placement,
  ): Promise<Answered<NonNullable<z.output<Reply>>>> {
    for (let known = lastKnown; ; known = undefined) {
      const { runner, generation } = known ?? (await this.place(workingCopy.id, signal));
      const copy = { ...workingCopy, generation };
      const reply = await this.ask(runner, rpc, () => request(copy), signal);
      if (reply && reply !== 'dead') return { runner, copy: { ...copy, credential: undefined }, reply };
    }
  }

  /** The same, for a request that is about no copy. It stays with one runner while that lives. */
  async askAny<Request extends z.ZodType, Reply extends z.ZodType>(
    rpc: Rpc<Request, Reply>,
    request: z.output<Request>,
    signal: AbortSignal,
  ): Promise<NonNullable<z.output<Reply>>> {
    for (let runner: string | undefined; ; ) {
      runner ??= (await this.hello())?.runner;
      const reply = runner
        ? await this.ask(runner, rpc, () => request, signal)
        : await sleep(RETRY_MS, null, { signal });
      if (reply === 'dead') runner = undefined;
      else if (reply) return reply;
    }
  }

  /** Repeats a request until the runner answers or is known to be dead. The request must be safe to repeat. */
  async ask<Request extends z.ZodType, Reply extends z.ZodType>(
    runner: string,
    rpc: Rpc<Request, Reply>,
    request: () => z.output<Request>,
    signal: AbortSignal,
  ): Promise<z.output<Reply> | 'dead'> {
    for (;;) {
      signal.throwIfAborted();
      const reply = await this.askOnce(runner, rpc, request(), REPLY_MS).catch(orNoReply);
      if (reply !== undefined) return reply;
      if (await this.placements.isDead(runner)) return 'dead';
      if (this.watch.silenceMs(runner) < SILENCE_MS && !(await this.hello(runner))?.hasRetired) {
        await sleep(RETRY_MS, undefined, { signal });
        continue;
      }
      await this.placements.recordDead(runner);
      this.retire(runner);
      return 'dead';
    }
  }

  askOnce<Request extends z.ZodType, Reply extends z.ZodType>(
    runner: string,
    rpc: Rpc<Request, Reply>,
    request: z.output<Request>,
    timeoutMs: number,
  ): Promise<z.output<Reply>> {
    return this.envelopes.request(subjects.runner(runner, rpc), rpc, request, timeoutMs);
  }

  /** Sends a request whose loss does no harm. */
  notify<Request extends z.ZodType>(runner: string, rpc: Rpc<Request>, request: z.output<Request>): void {
    // Nobody waits for the reply. A runner that is away is noticed by the next request that needs one.
    this.askOnce(runner, rpc, request, REPLY_MS).catch(() => {});
  }

  /** Lets a runner forget a result that is now stored. Nothing waits for that, so those of a moment go together. */
  confirm(call: CallRef): void {
    if (this.stored.push(call) === 1) setTimeout(() => this.sendConfirmations(), CONFIRM_MS).unref();
  }

  sendConfirmations(): void {
    for (const [runner, calls] of Map.groupBy(this.stored.splice(0), (call) => call.runner))
      this.notify(runner, runnerRpc.confirm, { calls });
  }

  /** A runner is recorded as dead while it cannot be reached, so the word to leave that is sent then may be lost. */
  async retireDead(): Promise<void> {
    const { live } = this.watch;
    for (const runner of live.length ? await this.placements.deadAmong(live) : []) this.retire(runner);
  }

  private retire(runner: string): void {
    this.notify(runner, runnerRpc.retire, {});
  }
}
