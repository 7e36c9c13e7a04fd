import type { DraftOf } from '@muster/contracts';
import { isPersonsTurn } from '@muster/contracts';
import type { Move } from './move.ts';
import { append } from './move.ts';
import type { QueuedTurn, TurnTerms } from './state.ts';

const HOLD_MS = 24 * 3_600_000;

/** The move of a session with no turn under way. A held turn lets others pass, and is cancelled once its time is up. */
export function nextInQueue(queue: readonly QueuedTurn[], now: string): Move {
  for (const { id: turnId, held } of queue) {
    if (!held) continue;
    if (!held.until)
      return append({ type: 'turn.held', turnId, until: new Date(Date.parse(now) + HOLD_MS).toISOString() });
    if (held.until <= now) return append({ type: 'turn.finished', turnId, status: 'cancelled' });
  }
  const first = queue.find(({ held }) => !held);
  if (first) return append({ type: 'turn.started', turnId: first.id });
  return { kind: 'park', until: queue.flatMap(({ held }) => held?.until ?? []).sort()[0] ?? null };
}

/** A failure holds the turns that asked to wait. Only a person can tell that they still make sense, so only a person's turn frees them. */
export function queueAfter(
  queue: readonly QueuedTurn[],
  ended: TurnTerms,
  { status }: DraftOf<'turn.finished'>,
): readonly QueuedTurn[] {
  if (status === 'failed')
    return queue.map((turn) => (turn.terms.afterFailure === 'wait' ? { held: { until: null }, ...turn } : turn));
  return status === 'completed' && isPersonsTurn(ended) ? queue.map(({ held: _, ...turn }) => turn) : queue;
}
