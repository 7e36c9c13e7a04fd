import type { CallRef, Outcome, RunReply, RunRequest } from '@muster/contracts';
import type { RetryRule } from '../hooks.ts';
import { longPoll } from '../long-poll.ts';

const KEEP_MS = 60 * 60_000;
const TO_CONFIRM_MS = 3000;

const NEVER_STARTED: Outcome = { result: { status: 'cancelled', text: 'Not run: the turn was cancelled.' } };
const FORGOTTEN: Outcome = {
  result: { status: 'unknown', text: 'This call has run, but its result is no longer known.' },
};

interface Call {
  result: Promise<Outcome>;
  cancel?: AbortController;
  endedAt?: number;
  /** It has ended without any effect, and a request that this accepts runs it again. */
  isRetry?: RetryRule | undefined;
}

/** The runner's memory of calls, which is what lets a worker send one any number of times and have it run once. */
export class Calls {
  private readonly calls = new Map<string, Call>();
  /** Only the ids of the calls that were confirmed, by the time since which they have been collected. The latest is first. */
  private tombstones = [{ since: Date.now(), ids: new Set<string>() }];
  private readonly epochs = new Map<string, number>();

  /** `execute` must not reject. */
  constructor(
    private readonly incarnation: string,
    private readonly execute: (request: RunRequest, cancel: AbortSignal) => Promise<Outcome>,
    private readonly retryRule?: (request: RunRequest, outcome: Outcome) => RetryRule | undefined,
  ) {}

  async runOrAttach(request: RunRequest): Promise<RunReply> {
    if (!this.admits(request)) return { kind: 'fenced' };
    // The id of a call that is in no log may be given to another, as when a program is replayed.
    const key = request.isUnlogged ? `${request.callId} ${request.epoch}` : request.callId;
    if (this.tombstones.some(({ ids }) => ids.has(key))) return { kind: 'finished', ...FORGOTTEN };
    if (this.calls.get(key)?.isRetry?.(request)) this.calls.delete(key);
    const call = this.calls.get(key) ?? this.start(key, request);
    if (request.cancel) call.cancel?.abort();
    const outcome = await longPoll(call.result);
    if (outcome && request.isUnlogged) this.calls.delete(key);
    return outcome ? { kind: 'finished', ...outcome } : { kind: 'running' };
  }

  /** The result is stored. A tombstone stays, in case a late copy of the request is still on its way. */
  confirm(ref: CallRef): void {
    // That holds whoever has the session by now.
    if (ref.runner !== this.incarnation) return;
    this.tombstones[0]?.ids.add(ref.callId);
    this.calls.delete(ref.callId);
  }

  /** Frees what has long ended. A call that was never confirmed keeps its tombstone for good. */
  prune(now: number): void {
    const all = [{ since: now, ids: new Set<string>() }, ...this.tombstones];
    // Each was collected until the next began.
    this.tombstones = all.filter((_, at) => (all[at - 1]?.since ?? Number.POSITIVE_INFINITY) >= now - KEEP_MS);
    for (const [id, { endedAt }] of this.calls)
      if (endedAt !== undefined && endedAt <= now - KEEP_MS) this.calls.set(id, { result: Promise.resolve(FORGOTTEN) });
  }

  /** A call is running, or has only just ended and its result may not be stored yet. */
  isAwaited(now: number): boolean {
    return this.calls
      .values()
      .some(({ cancel, endedAt = now }) => cancel !== undefined && endedAt > now - TO_CONFIRM_MS);
  }

  async stopAll(): Promise<void> {
    const calls = [...this.calls.values()];
    for (const call of calls) call.cancel?.abort();
    await Promise.all(calls.map((call) => call.result));
  }

  /** False for a worker that has lost the session to one which this runner has heard from. */
  isCurrent({ sessionId, epoch }: Pick<CallRef, 'sessionId' | 'epoch'>): boolean {
    if (epoch < (this.epochs.get(sessionId) ?? 0)) return false;
    this.epochs.set(sessionId, epoch);
    return true;
  }

  private admits(call: CallRef): boolean {
    return call.runner === this.incarnation && this.isCurrent(call);
  }

  private start(key: string, request: RunRequest): Call {
    const cancel = new AbortController();
    const outcome = request.cancel ? Promise.resolve(NEVER_STARTED) : this.execute(request, cancel.signal);
    const call: Call = {
      cancel,
      result: outcome.then((ended) => {
        call.endedAt = Date.now();
        call.isRetry = this.retryRule?.(request, ended);
        return ended;
      }),
    };
    this.calls.set(key, call);
    return call;
  }
}
