import { setTimeout as sleep } from 'node:timers/promises';
import {
  anyRunnerRpc,
  type CallRef,
  type CopyToPlace,
  type LastPlacement,
  type PlacedCopy,
  type Placement,
  Refusal,
  type ReplyOf,
  type Rpc,
  RUNNER_HOLD_MS,
  runnerRpc,
  type WorkingCopy,
} from '@muster/contracts';
import type { z } from 'zod';
import type { Bus } from './bus.ts';
import { type Envelopes, NoReply } from './envelopes.ts';
import { RunnerFinder } from './runner-finder.ts';
import { RunnerWatch, SILENCE_MS } from './runner-watch.ts';
import { subjects } from './subjects.ts';

const REPLY_MS = RUNNER_HOLD_MS + 1000;
const RETRY_MS = 200;
const CONFIRM_MS = 100;
/** A folder is on one host, so its sessions wait this long for that host's next runner. */
const RESTART_MS = 30_000;

export interface PlacementStore {
  find(copyId: string): Promise<Placement | undefined>;
  last(copyId: string): Promise<LastPlacement | undefined>;
  offer(copyId: string, to: { runner: string; disk: string }): Promise<Placement | undefined>;
  release(copyId: string, runner: string): Promise<void>;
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
  private readonly finder: RunnerFinder;
  private readonly stored: CallRef[] = [];

  constructor(
    bus: Bus,
    private readonly envelopes: Envelopes,
    readonly placements: PlacementStore,
    /** The address of the services' bucket, if they have one. */
    bucket?: string,
  ) {
    this.watch = new RunnerWatch(bus);
    this.finder = new RunnerFinder(this.watch, (runner, request) =>
      this.askOnce(runner, runnerRpc.take, { ...request, bucket }, REPLY_MS).catch(orNoReply),
    );
  }

  get live(): string[] {
    return this.watch.live;
  }

  /** Asks each runner until it has answered, or has died. The request must be safe to repeat. */
  async tellEvery<Request extends z.ZodType>(
    rpc: Rpc<Request>,
    request: z.output<Request>,
    signal: AbortSignal,
  ): Promise<void> {
    const tell = async (runner: string): Promise<void> => {
      while ((await this.ask(runner, rpc, () => request, signal)) === null);
    };
    const telling: Promise<PromiseSettledResult<void>[]>[] = [];
    for await (const runner of this.everyRunner(signal)) telling.push(Promise.allSettled([tell(runner)]));
    if (!telling.length) throw new NoReply(subjects.anyRunner(rpc));
    for (const result of (await Promise.all(telling)).flat()) if (result.status === 'rejected') throw result.reason;
  }

  /** For what only some runners' hosts have. If every runner refuses, so does this. */
  async askUntilAccepted<Request extends z.ZodType, Reply extends z.ZodType>(
    rpc: Rpc<Request, Reply>,
    request: z.output<Request>,
    timeoutMs: number,
  ): Promise<z.output<Reply>> {
    let failure: Error = new NoReply(subjects.anyRunner(rpc));
    for await (const runner of this.everyRunner(AbortSignal.timeout(timeoutMs))) {
      try {
        return await this.askOnce(runner, rpc, request, timeoutMs);
      } catch (error) {
        if (error instanceof Refusal) failure = error;
        else orNoReply(error);
      }
    }
    throw failure;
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

  /** The copy's runner. For a copy without one, this waits until one takes it. It refuses a folder that no runner has. */
  async place({ id, workspaceId, source }: CopyToPlace, signal: AbortSignal): Promise<Placement> {
    for (;;) {
      const last = await this.placements.last(id);
      if (last?.deadForMs === null) return { runner: last.runner, generation: last.generation };
      const found = await this.findRunner({ id, workspaceId, source }, last?.disk);
      if (found === 'no_folder') {
        if (source.kind === 'folder' && (last?.deadForMs ?? RESTART_MS) >= RESTART_MS)
          throw new Refusal(
            'invalid_source',
            `No tool-runner has the folder ${source.path}. Start one on the folder's host, or put the folder back.`,
          );
      } else if (found) {
        const placement = await this.placements.offer(id, found);
        if (placement) return placement;
        if (!(await this.placements.isDead(found.runner))) continue;
        this.retire(found.runner);
      }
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
      const { runner, generation } = known ?? (await this.place(workingCopy, signal));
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
      if (!(await this.isGone(runner))) {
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
    const { live, retired } = this.watch;
    // For the processes that start later, and so never hear it.
    for (const runner of retired) await this.placements.recordDead(runner);
    for (const runner of live.length ? await this.placements.deadAmong(live) : []) this.retire(runner);
  }

  /** Each that may be alive. A process that has only just begun to listen waits for their heartbeats. */
  private async *everyRunner(signal: AbortSignal): AsyncGenerator<string> {
    for (const given = new Set<string>(); !signal.aborted; ) {
      const next = this.watch.known.find(({ runner }) => !given.has(runner))?.runner;
      if (!next && this.watch.knowsAll) return;
      if (next) given.add(next);
      if (next) yield next;
      else await sleep(RETRY_MS);
    }
  }

  private async findRunner(copy: CopyToPlace, lastDisk: string | null | undefined): ReturnType<RunnerFinder['find']> {
    const first = this.watch.live.length ? undefined : await this.hello();
    if (first) this.watch.note(first);
    return this.finder.find(copy, lastDisk);
  }

  /** After a stop of everything, only the next runner on its disk knows that it retired. */
  private async isGone(runner: string): Promise<boolean> {
    if (this.watch.hasRetired(runner) || this.watch.silenceMs(runner) >= SILENCE_MS) return true;
    return (await this.hello(runner))?.hasRetired ?? false;
  }

  private retire(runner: string): void {
    this.notify(runner, runnerRpc.retire, {});
  }
}
