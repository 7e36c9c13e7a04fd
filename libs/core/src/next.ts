import type { DraftOf, Finish } from '@muster/contracts';
import { modelCallLost, turnFailed } from './events.ts';
import type { Feature } from './feature.ts';
import type { Move } from './move.ts';
import { append } from './move.ts';
import { OUT_OF_STEPS } from './notes.ts';
import { nextInQueue } from './queue.ts';
import type { ActiveTurn, SessionState } from './state.ts';
import { hasTurn } from './state.ts';
import { fallbackFor } from './steps/fallback.ts';
import { sourceOf } from './steps/plan-step.ts';
import { nextInCalls } from './tools/next-calls.ts';

const MAX_CRASHES_IN_A_ROW = 5;
const MAX_PAUSES_IN_A_ROW = 8;

/** What to do next. Going on after a crash or a wait is no special case: the state says where the turn stands. */
export function next(state: SessionState, now: string, features: readonly Feature[]): Move {
  if (!hasTurn(state)) return nextInQueue(state.queue, now);
  for (const feature of features) {
    const move = feature.next?.(state, now, features);
    if (move) return move;
  }
  const { turn } = state;
  const { id: turnId, phase } = turn;
  const source = sourceOf(turn, features);
  const finish = (event: DraftOf<'turn.finished'>): Move => ({ kind: 'finish', event });

  if (phase.kind === 'tools') return nextInCalls(state, phase, now, features);
  if (source.isAnswering?.(turn)) return { kind: 'call-model' };
  // A live call is awaited by the driver, so one that is seen here has lost its worker.
  if (phase.kind === 'calling') return append(modelCallLost(phase.started));
  if (turn.cancelRequested) return finish({ type: 'turn.finished', turnId, status: 'cancelled' });
  if (phase.kind === 'failed') {
    const fallback = fallbackFor(state, phase.error, features);
    return fallback ? append(fallback) : finish(turnFailed(turnId, phase.error));
  }
  if (phase.kind === 'answered' && !turn.unanswered && !goesOn(turn, phase.finish))
    return finish(completed(turn, phase.finish));

  if (turn.crashes >= MAX_CRASHES_IN_A_ROW) {
    const detail = `The worker died during ${turn.crashes} model calls in a row. See the agent-worker's log.`;
    return finish(turnFailed(turnId, { code: 'too_many_crashes', detail }));
  }
  if (phase.kind === 'ready' && phase.notBefore && phase.notBefore > now)
    return { kind: 'park', until: phase.notBefore };
  if (turn.steps >= turn.terms.maxSteps && !turn.stopReason && !source.isAutonomous)
    return append({ type: 'context.added', turnId, source: 'step_limit', text: OUT_OF_STEPS });
  return { kind: 'call-model' };
}

const goesOn = (turn: ActiveTurn, finish: Finish): boolean =>
  finish === 'pause' && turn.pauses <= MAX_PAUSES_IN_A_ROW && !turn.stopReason;

function completed(turn: ActiveTurn, finish: Finish): DraftOf<'turn.finished'> {
  const event = { type: 'turn.finished', turnId: turn.id, status: 'completed' } as const;
  if (turn.stopReason) return { ...event, stopReason: turn.stopReason };
  if (finish === 'pause') return { ...event, stopReason: 'max_pauses' };
  const cutShort = finish === 'length' || finish === 'content_filter' || finish === 'other';
  return cutShort ? { ...event, stopReason: finish } : event;
}
