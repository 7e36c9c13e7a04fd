import { type AppendResult, type EventDraft, isStored, type LoggedEvent } from '@muster/contracts';
import type { Budgets, Feature } from './feature.ts';
import { reducerOf } from './fold/fold.ts';
import type { Append, Clock, Journal } from './ports.ts';
import { EMPTY_SESSION, type Folded, type Reducer, type SessionState } from './state.ts';

const SLOW_MS = 100;
const RETRY_MS = 250;
const BUSY_MS = 5;
const MAX_TRIES = 240;

/** Another worker has the session, or this one is giving it up. */
export class LeaseLostError extends Error {}

interface Pending {
  draft: EventDraft;
  at: Date;
}

/**
 * A session's state in the worker that owns it, ahead of what is stored.
 * Two kinds of event wait for the next commit. A fact has happened, and is stored whatever else arrives.
 * A decision rests on the log as it was seen, and is dropped if an input comes first.
 */
export class SessionLog {
  state: SessionState = EMPTY_SESSION;
  private stored: Folded = { state: EMPTY_SESSION, seq: 0 };
  readonly budgets: Budgets = { areTight: false, bindLastCall: false };
  private facts: Pending[] = [];
  private decisions: Pending[] = [];
  /** Read from the store, and not yet part of the state. */
  private arrived: LoggedEvent[] = [];
  private loading: Promise<void> | undefined;
  private readonly apply: Reducer;
  private readonly cancels = new Map<string, AbortController>();

  constructor(
    private readonly journal: Journal,
    private readonly clock: Clock,
    private readonly halt: AbortSignal,
    readonly features: readonly Feature[],
  ) {
    this.apply = reducerOf(features);
  }

  get seenSeq(): number {
    return Math.max(this.stored.seq, this.arrived.at(-1)?.seq ?? 0);
  }

  /** Fires as soon as a cancel of the turn is read, also in the middle of an effect. */
  cancelSignal(turnId: string): AbortSignal {
    return this.cancelOf(turnId).signal;
  }

  /** Folds what is stored, once. */
  load(): Promise<void> {
    this.loading ??= this.journal.load(this.apply).then(({ state, seq }) => {
      this.stored = { state, seq };
      this.state = state;
      if (state.turn?.cancelRequested) this.cancelOf(state.turn.id).abort();
    });
    return this.loading;
  }

  /** Reads what others have appended. Safe to call at any time. */
  async readOn(): Promise<void> {
    await this.load();
    const { events, owned } = await this.journal.read(this.seenSeq);
    if (!owned) throw new LeaseLostError();
    this.receive(events);
  }

  /** Takes what has arrived into the state. Returns whether there was anything. */
  takeInputs(): boolean {
    const inputs = this.arrived.filter((event) => event.seq > this.stored.seq);
    this.arrived = [];
    if (!inputs.length) return false;
    this.stored = { state: inputs.reduce(this.apply, this.stored.state), seq: this.stored.seq + inputs.length };
    this.dropDecisions();
    return true;
  }

  observe(facts: readonly EventDraft[]): void {
    this.add(this.facts, facts);
  }

  decide(decisions: readonly EventDraft[]): void {
    this.add(this.decisions, decisions);
  }

  /** For an effect that may be repeated. Its events are facts, unless they follow a decision: then they stand or fall with that. */
  async performUncommitted(events: readonly EventDraft[], effect: () => Promise<readonly EventDraft[]>): Promise<void> {
    const follow = (drafts: readonly EventDraft[]): void =>
      this.add(this.decisions.length ? this.decisions : this.facts, drafts);
    this.checkHalt();
    if (this.takeInputs()) return;
    follow(events);
    follow((await this.committingIfSlow(effect())) ?? []);
  }

  /** Stores what waits. False means that an input came first, or that a budget is tight: decide again. */
  async commit(release?: Append['release']): Promise<boolean> {
    this.checkHalt();
    if (this.takeInputs()) return false;
    const afterSeq = this.stored.seq;
    const events = [...this.facts, ...this.decisions].map(
      ({ draft, at }, index): LoggedEvent => ({ ...draft, seq: afterSeq + index + 1, at: at.toISOString() }),
    );
    if (!events.length && !release) return true;
    const result = await this.write({ afterSeq, events, release });
    if (result === 'over-budget') {
      this.budgets.areTight = true;
      this.dropDecisions();
      // The last call's cost must be in the ledger before the next one asks for what is left.
      await this.commit();
    }
    if (!isStored(result)) return false;
    this.budgets.bindLastCall = result === 'budgeted';
    this.stored = { state: this.state, seq: this.stored.seq + events.length };
    this.facts = [];
    this.decisions = [];
    this.journal.stored(events);
    return true;
  }

  /** Awaits `work`, and commits meanwhile once events have waited long. Null means that an input came first, so the work is stale. */
  async committingIfSlow<Result>(work: Promise<Result>): Promise<Result | null> {
    let committed = Promise.resolve(true);
    const oldest = this.facts[0] ?? this.decisions[0];
    if (!oldest) return work;
    const waitedMs = this.clock.now().getTime() - oldest.at.getTime();
    const stop = this.clock.after(Math.max(SLOW_MS - waitedMs, 0), () => {
      committed = this.commit();
      committed.catch(() => {}); // Thrown below, once the work has ended.
    });
    try {
      const result = await work.finally(stop);
      return (await committed) ? result : null;
    } finally {
      await committed;
    }
  }

  private add(pending: Pending[], drafts: readonly EventDraft[]): void {
    const at = this.clock.now();
    for (const draft of drafts) {
      pending.push({ draft, at });
      this.state = this.apply(this.state, draft);
    }
  }

  private dropDecisions(): void {
    this.decisions = [];
    this.state = this.facts.reduce((state, { draft }) => this.apply(state, draft), this.stored.state);
  }

  /** A conflict and a lost reply are settled alike: the log itself shows whether the write is in it. */
  private async write(append: Append): Promise<AppendResult> {
    for (let tries = 1; ; tries++) {
      const result = await this.journal.append(append).catch((): AppendResult => 'conflict');
      if (result !== 'conflict') return result;
      const read = await this.journal.read(append.afterSeq).catch(() => null);
      // Whether a budget binds it was lost with the reply, so it is taken to.
      if (read && startsWith(read.events, append.events) && (read.owned || append.release)) return 'budgeted';
      if (read && !read.owned) throw new LeaseLostError();
      if (read?.events.length) {
        this.receive(read.events);
        return 'conflict';
      }
      if (tries === MAX_TRIES) throw new Error('The session log cannot be written.');
      await new Promise<void>((resolve) =>
        this.clock.after(read ? Math.min(BUSY_MS * tries, RETRY_MS) : RETRY_MS, resolve),
      );
      this.checkHalt();
    }
  }

  private receive(events: readonly LoggedEvent[]): void {
    const seenSeq = this.seenSeq;
    for (const event of events) {
      if (event.seq <= seenSeq) continue;
      this.arrived.push(event);
      if (event.type === 'turn.cancel_requested') this.cancelOf(event.turnId).abort();
      if (event.type === 'turn.finished') this.cancels.delete(event.turnId);
    }
  }

  private cancelOf(turnId: string): AbortController {
    const controller = this.cancels.get(turnId) ?? new AbortController();
    this.cancels.set(turnId, controller);
    return controller;
  }

  private checkHalt(): void {
    if (this.halt.aborted) throw new LeaseLostError();
  }
}

const startsWith = (log: readonly LoggedEvent[], events: readonly LoggedEvent[]): boolean =>
  events.length > 0 && events.every((event, index) => JSON.stringify(event) === JSON.stringify(log[index]));
