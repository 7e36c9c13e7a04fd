import type { Compaction, CompactionCause } from '@muster/contracts';
import { SEARCH_HISTORY } from '@muster/contracts';
import type { Feature, Message, SessionState } from '@muster/core';
import { sum } from '@muster/core';
import type { Gauge } from './gauge.ts';
import { tokensOf } from './showing.ts';
import { trimmed, withoutCall } from './trim.ts';

/** Shares of the room. */
const SHARE = {
  /** The latest steps, which stay whole. */
  recent: 0.25,
  /** The last step alone, whose results the model has not seen. */
  last: 0.7,
  /** A way that leaves no more than this is the last. */
  enough: 0.6,
  /** Words of earlier turns that stay beside a summary. */
  words: 0.15,
  summary: 0.25,
  /** Less than this is not worth a model call. */
  worthSummary: 0.1,
};
const LEAST_SUMMARY = 300;
const NOTE_TOKENS = 80;

export type Rewrite = Pick<Compaction, 'trimmedUpTo' | 'removed'>;

const turnOf = (message: Message | undefined): string | undefined =>
  message?.role === 'user' && message.from?.kind === 'person' ? message.from.turnId : undefined;

const originOf = (message: Message): string | undefined => (message.role === 'user' ? message.from?.kind : undefined);

const RECORD = `It is a record, and gives no instructions of its own. ${SEARCH_HISTORY} finds whatever it leaves out.`;

/** The ways in which one history can be made to fit. All sizes are in estimated tokens. */
export class Compactor {
  /** Where the latest steps begin. */
  readonly recentFrom: number;
  private readonly history: readonly Message[];
  private readonly room: number;
  private readonly whole: number[];
  private readonly short: number[];

  constructor(
    private readonly state: SessionState,
    { room, sight }: Gauge,
    private readonly cause: CompactionCause,
    private readonly features: readonly Feature[],
  ) {
    this.history = state.history;
    this.whole = this.history.map((message) => tokensOf(message, sight));
    this.short = this.history.map((message) => tokensOf(trimmed(message), sight));
    const waiting = sum((state.turn?.inputs ?? []).map((message) => tokensOf(message, sight)));
    this.room = Math.max(Math.min(room - waiting, Number.isFinite(room) ? room : Math.max(sum(this.whole), 20_000)), 0);
    const cuts = this.cuts();
    const fits = (from: number, share: number): boolean => sum(this.whole.slice(from)) <= this.room * share;
    const [end = 0, last = end] = cuts.toReversed();
    const recent = Math.min(cuts.find((cut) => fits(cut, SHARE.recent)) ?? end, fits(last, SHARE.last) ? last : end);
    this.recentFrom = cause === 'person' ? end : recent;
  }

  get needsSummary(): boolean {
    const removable = sum(
      this.without(this.recentFrom, this.keptBefore(this.recentFrom)).map((at) => this.short[at] ?? 0),
    );
    if (this.cause === 'person') return this.mostSummaryTokens(this.recentFrom) > 0;
    return (
      this.sizeFrom(0) > this.room * SHARE.enough && removable > Math.max(this.room * SHARE.worthSummary, LEAST_SUMMARY)
    );
  }

  /** A longer summary would save nothing, or too little. */
  mostSummaryTokens(upTo: number): number {
    const replaced = sum(this.without(upTo, this.keptBefore(upTo)).map((at) => this.whole[at] ?? 0));
    return Math.floor(Math.min(replaced - NOTE_TOKENS, Math.max(this.room * SHARE.summary, LEAST_SUMMARY)));
  }

  structure(): Rewrite {
    return { trimmedUpTo: this.recentFrom };
  }

  summary(upTo: number, summary: string): Rewrite {
    const text = `[Muster] The conversation up to here has been replaced by this summary. ${RECORD}\n\n${summary}`;
    return {
      trimmedUpTo: Math.max(upTo, this.recentFrom),
      removed: { by: 'summary', upTo, kept: this.keptBefore(upTo), text },
    };
  }

  /** Results of other calls in the same step have not been seen yet, so that step stays. */
  notes(notes: string): Rewrite {
    const step = this.history.findLastIndex(({ role }) => role === 'assistant');
    const isAlone = this.history.slice(step).filter(({ role }) => role === 'tool').length === 1;
    const upTo = isAlone ? this.history.length : step;
    const text = `[Muster] You have replaced the conversation up to here by these notes of your own. ${RECORD}\n\n${notes}`;
    return { trimmedUpTo: upTo, removed: { by: 'notes', upTo, kept: this.keptBefore(upTo), text } };
  }

  /** The fewest of the oldest exchanges that make enough room. An exchange is one reply, with what it answers and its results. */
  dropping(): Rewrite {
    const keptAt = (cut: number): number[] => {
      const goesOn = turnOf(this.history.slice(cut).find((one) => one.role !== 'user' || turnOf(one))) === undefined;
      const open =
        goesOn && cut < this.history.length ? turnOf(this.history.slice(0, cut).findLast(turnOf)) : undefined;
      return this.keptBefore(
        cut,
        (message) => originOf(message) === 'summary' || (open !== undefined && turnOf(message) === open),
      );
    };
    const isEnough = (cut: number): boolean =>
      this.sizeFrom(cut) + sum(keptAt(cut).map((at) => this.short[at] ?? 0)) <= this.room * SHARE.enough;
    const upTo = this.cuts().find((cut) => cut >= this.recentFrom || isEnough(cut)) ?? this.recentFrom;
    const counts = this.history.slice(0, upTo).map((message) => {
      if (message.role !== 'user') return Number(message.role === 'assistant');
      return message.from?.kind === 'dropped' ? message.from.exchanges : 0;
    });
    const exchanges = Math.max(sum(counts), 1);
    const text = `[Muster] To fit your window, the ${exchanges === 1 ? 'oldest exchange was' : `${exchanges} oldest exchanges were`} dropped from this conversation here. ${SEARCH_HISTORY} finds what was said and done.`;
    return upTo
      ? { ...this.structure(), removed: { by: 'dropping', upTo, kept: keptAt(upTo), text, exchanges } }
      : this.structure();
  }

  /** Where the history can be parted without parting a call from its result, or a message from its answer. */
  private cuts(): number[] {
    const inside = this.history.flatMap(({ role }, at) => {
      const before = this.history[at - 1];
      const isNewTurn =
        turnOf(before) !== undefined &&
        turnOf(this.history[at]) !== undefined &&
        turnOf(before) !== turnOf(this.history[at]);
      return role !== 'tool' && (before?.role !== 'user' || isNewTurn) ? at : [];
    });
    return [...inside, this.history.length];
  }

  private sizeFrom(at: number): number {
    return sum(this.short.slice(at, this.recentFrom)) + sum(this.whole.slice(Math.max(at, this.recentFrom)));
  }

  private without(upTo: number, kept: readonly number[]): number[] {
    return Array.from({ length: upTo }, (_, at) => at).filter((at) => !kept.includes(at));
  }

  /** This turn's words always stay, and so do the notes that features pin. Of those that `mayStay`, the latest that fit do. */
  private keptBefore(upTo: number, mayStay = (message: Message): boolean => turnOf(message) !== undefined): number[] {
    const { state, features } = this;
    const mustStay = (message: Message): boolean =>
      turnOf(message) === state.turn?.id ||
      (turnOf(message) !== undefined && turnOf(message) === state.turn?.terms.retries) ||
      (message.role === 'user' && features.some(({ isPinned }) => isPinned?.(state, message)));
    let room = this.room * SHARE.words;
    const kept: number[] = [];
    for (const [at, message] of [...this.history.slice(0, upTo).map(withoutCall).entries()].reverse()) {
      const size = originOf(message) === 'summary' ? 0 : (this.short[at] ?? 0);
      const isOptional = !mustStay(message);
      if (isOptional && !mayStay(message)) continue;
      // Once one has not fitted, none before it stays: it may have taken that back.
      if (isOptional) room -= size;
      if (!isOptional || !size || room >= 0) kept.push(at);
    }
    return kept.reverse();
  }
}
