import { setTimeout as sleep } from 'node:timers/promises';
import type { RequestOf } from '@muster/contracts';
import type { Copies, Executor, OpenCopy } from '@muster/runner-kit';
import type { TrackedShell } from '@muster/workspace';
import { TERMINAL_LIMITS, type Terminal } from '../contract/index.ts';
import type { SandboxTerms, terminalsRpc } from '../rules/runner-rpc.ts';
import { ShellProcess } from './shell-process.ts';

export type OpenRequest = RequestOf<typeof terminalsRpc.open>;

const SNAPSHOT_MS = 30_000;
/** Snapshots take at most one part in so many of the time. */
const RESTS_PER_SNAPSHOT = 5;
const IDLE = `Nobody had it open for ${TERMINAL_LIMITS.idleMinutes} minutes.`;

/** One person's shell, from its opening until all that it changed is stored. */
export class OpenTerminal {
  readonly process = new ShellProcess();
  readonly started: Promise<unknown>;
  /** It never rejects. */
  readonly ended: Promise<unknown>;
  isOver = false;
  private readonly createdAt = new Date().toISOString();
  private readonly stopping = new AbortController();
  private clients = 0;
  private idle: NodeJS.Timeout | undefined;
  private snapshots: 'none' | 'under way' | 'due again' = 'none';

  constructor(
    private readonly request: OpenRequest,
    private readonly copies: Pick<Copies, 'open' | 'checkBeforeChange' | 'pushSoon'>,
    private readonly executor: Pick<Executor, 'personalShell' | 'saved'>,
  ) {
    const started = Promise.withResolvers<void>();
    this.started = started.promise;
    this.ended = this.run(started.resolve)
      .catch(started.reject)
      .finally(() => {
        this.isOver = true;
        clearTimeout(this.idle);
      });
    this.countClients(0);
  }

  get summary(): Terminal & { terms: SandboxTerms } {
    const { id, sessionId, userId, terms } = this.request;
    return { id, sessionId, userId, terms, createdAt: this.createdAt, isAttached: this.clients > 0 };
  }

  countClients(change: number): void {
    this.clients += change;
    clearTimeout(this.idle);
    if (!this.clients && !this.isOver)
      this.idle = setTimeout(() => this.stop(IDLE), TERMINAL_LIMITS.idleMinutes * 60_000).unref();
  }

  stop(reason: string): Promise<unknown> {
    this.stopping.abort(reason);
    return this.ended;
  }

  private async run(onStarted: () => void): Promise<void> {
    const { request, process } = this;
    const copy = await this.copies.open(request.copy);
    using _held = copy.hold();
    await this.copies.checkBeforeChange(request.copy, copy, []);
    await copy.secretFiles.scanEverywhere();
    await this.executor.saved.fetch(request);
    const tracked = await copy.tracker.trackShell(request.sessionId);
    const store = (): void => void this.store(copy, tracked);
    const timer = setInterval(store, SNAPSHOT_MS);
    await using held = new AsyncDisposableStack();
    held.defer(() => this.copies.pushSoon(this.request.copy.id));
    held.defer(async () => void (await tracked.close()));
    held.defer(() => clearInterval(timer));
    const shell = this.executor.personalShell({ ...request, ...request.terms }, copy);
    const listener = { onBusy: tracked.setBusy, onPrompt: store };
    const { ended } = await process.start(shell, request.size, this.stopping.signal, listener);
    onStarted();
    const exit = await ended;
    // Whoever hears of the end may count on the changes being stored.
    await held.disposeAsync().finally(() => process.scrollback.end(exit));
  }

  private async store(copy: OpenCopy, tracked: TrackedShell): Promise<void> {
    const isUnderWay = this.snapshots !== 'none';
    this.snapshots = 'due again';
    if (isUnderWay) return;
    while (this.snapshots === 'due again' && !this.isOver) {
      this.snapshots = 'under way';
      const from = performance.now();
      // What a failed one has missed, the next takes.
      await Promise.allSettled([copy.secretFiles.scanEverywhere(), tracked.snapshot()]);
      this.copies.pushSoon(this.request.copy.id);
      await sleep(Math.min((performance.now() - from) * RESTS_PER_SNAPSHOT, SNAPSHOT_MS), undefined, { ref: false });
    }
    this.snapshots = 'none';
  }
}
