import type { CompactionCause, ContextSavings, SummaryPiece } from '@muster/contracts';
import { NO_SAVINGS } from '@muster/contracts';
import type { ActiveTurn } from '@muster/core';
import { sessionSlice, turnSlice } from '@muster/core';

declare module '@muster/core' {
  interface Origins {
    surroundings: object;
    roles: object;
    dropped: { exchanges: number };
    instructions: { folder: string; digest: string };
  }
}

interface OfSession {
  /** The last request that a provider has counted, beside its estimate. */
  counted: { model: string; estimate: number; tokens: number } | undefined;
  /** The paths of those that were sent, whether or not the history still names them. */
  attachments: readonly string[];
}

interface OfTurn {
  /** A compaction that is due however full the window is. `text` is a focus, or the model's notes. */
  wanted: { cause: Exclude<CompactionCause, 'limit'>; text: string } | undefined;
  /** Since the last request for a step, the history has been compacted. */
  isCompacted: boolean;
  /** The summary under way, as of its last good piece. With `isOwn`, the summary model has failed, and the turn's writes it. */
  summary: (SummaryPiece & { text: string; failures: number; isOwn?: true }) | undefined;
  /** The provider has refused a request as too long, and answered none since. */
  hasOverflowed: boolean;
  /** The budget that such a refusal has taught. */
  ceiling: number | undefined;
  savings: ContextSavings;
  /** The attachments that the last request showed as media. */
  mediaSent: readonly string[];
  /** The media that have been withdrawn since the last answer. */
  suspects: readonly string[];
}

export const sessionContext = sessionSlice<OfSession>('context', { counted: undefined, attachments: [] });

export const compaction = turnSlice<OfTurn>('compaction', {
  wanted: undefined,
  isCompacted: false,
  summary: undefined,
  hasOverflowed: false,
  ceiling: undefined,
  savings: NO_SAVINGS,
  mediaSent: [],
  suspects: [],
});

/** Defined while a turn does nothing but compact, at a person's wish: what the summary is to dwell on. */
export function manualCompactionFocus(turn: ActiveTurn): string | undefined {
  const { wanted } = compaction.of(turn);
  return wanted?.cause === 'person' ? wanted.text : undefined;
}
