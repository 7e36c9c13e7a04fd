import type { EventDraft } from '@muster/contracts';
import { weakMemoize } from '@muster/contracts';
import type { Feature } from '../feature.ts';
import { afterLoss } from '../lost-changes.ts';
import type { UserMessage } from '../messages.ts';
import { note } from '../messages.ts';
import { callResolved, changesRestored, continuedNote } from '../notes.ts';
import { queueAfter } from '../queue.ts';
import type { ActiveTurn, QueuedTurn, Reducer, SessionState, TurnState } from '../state.ts';
import { addToHistory, changeTurn, EMPTY_SESSION, hasTurn } from '../state.ts';
import { afterCallEvent } from './calls.ts';
import { earlierMessagesIn, queuedTurn, retried, steered, withMode, withNews } from './inputs.ts';
import { afterNotice, afterStepFinished, afterStepStarted } from './model-calls.ts';

/** The core's reducer, and then each feature's. */
export const reducerOf = weakMemoize((features: readonly Feature[]): Reducer => {
  const intercepts = features.flatMap(({ intercept }) => intercept ?? []);
  const ofTurns = features.flatMap(({ reduceTurn }) => reduceTurn ?? []);
  const ofSessions = features.flatMap(({ reduce }) => reduce ?? []);
  return (before, event) => {
    const active = hasTurn(before) && before.turn.id === event.turnId ? before : undefined;
    for (const intercept of intercepts) {
      const taken = active && intercept(active, event);
      if (taken) return taken;
    }
    let state =
      afterNews(before, event) ?? (active ? afterTurnEvent(active, event) : afterQueueEvent(before, event, features));
    if (active && hasTurn(state)) state = ofTurns.reduce((soFar, reduce) => reduce(soFar, event, active), state);
    return ofSessions.reduce((soFar, reduce) => reduce(soFar, event, before), state);
  };
});

/** The files that a session's model has seen. The core alone knows that, and needs no history for it. */
export async function seenIn(log: AsyncIterable<EventDraft>): Promise<SessionState['seen']> {
  const reduce = reducerOf([]);
  let state = EMPTY_SESSION;
  for await (const event of log) state = { ...reduce(state, event), history: [] };
  return state.seen;
}

/** These belong to a turn that may have ended long ago. */
function afterNews(state: SessionState, event: EventDraft): SessionState | undefined {
  switch (event.type) {
    case 'process.ended':
      return event.text ? withNews(state, event.text, true) : state;
    case 'changes.restored':
      return withNews(state, changesRestored(event), false);
    case 'tool.resolved':
      return withNews(state, callResolved(event), false);
    case 'session.continued':
      return withNews({ ...state, seen: new Set(), digests: new Map() }, continuedNote(event.workspace), false);
    default:
      return undefined;
  }
}

function afterQueueEvent(state: SessionState, event: EventDraft, features: readonly Feature[]): SessionState {
  const others = state.queue.filter((turn) => turn.id !== event.turnId);
  const queued = state.queue.find((turn) => turn.id === event.turnId);
  const change = (fieldsOf: (turn: QueuedTurn) => Partial<QueuedTurn>): SessionState => ({
    ...state,
    queue: state.queue.map((turn) => (turn === queued ? { ...turn, ...fieldsOf(turn) } : turn)),
  });
  switch (event.type) {
    case 'turn.queued': {
      const turn = queuedTurn(
        event,
        features.flatMap(({ introduce }) => introduce?.(state, event) ?? []),
      );
      return { ...state, queue: event.whenBusy === 'interrupt' ? [turn, ...others] : [...others, turn] };
    }
    case 'turn.steered':
      return change((turn) => steered(turn, event));
    case 'turn.mode_changed':
      return change((turn) => withMode(turn, event));
    case 'turn.held':
      return change(() => ({ held: { until: event.until } }));
    case 'turn.started':
      if (!queued) return state;
      return addToHistory(
        { ...state, turn: begun(retried(queued, state.history), state.news), queue: others, news: [] },
        earlierMessagesIn(queued.terms),
      );
    case 'turn.finished':
      return { ...state, queue: others };
    default:
      return state;
  }
}

const begun = (queued: QueuedTurn, news: readonly UserMessage[]): ActiveTurn => ({
  ...queued,
  inputs: [...news, ...queued.inputs],
  phase: { kind: 'ready' },
  model: queued.terms.model,
  fallbacks: queued.terms.fallbacks,
  steps: 0,
  failures: { total: 0, inARow: 0 },
  crashes: 0,
  pauses: 0,
  unanswered: false,
  stopReason: undefined,
  cancelRequested: false,
  approvalExpired: false,
  mayHaveChanged: false,
  window: undefined,
  rewrite: {},
  slices: {},
});

function afterTurnEvent(state: TurnState, event: EventDraft): SessionState {
  const { turn } = state;
  switch (event.type) {
    case 'turn.steered':
      return changeTurn(state, { ...steered(turn, event), unanswered: true });
    case 'turn.mode_changed':
      return changeTurn(state, withMode(turn, event));
    case 'turn.cancel_requested':
      return changeTurn(state, { cancelRequested: true });
    case 'context.added':
      return changeTurn(state, {
        inputs: [...turn.inputs, note(event.text)],
        unanswered: turn.unanswered || event.source === 'turn_end',
        stopReason: event.source === 'step_limit' ? 'max_steps' : turn.stopReason,
      });
    case 'notice':
      if (event.code === 'changes_lost') return afterLoss(state, event);
      return event.code === 'storing_delayed' ? state : afterNotice(state, event);
    case 'model.started':
      return afterStepStarted(state, event);
    case 'model.finished':
      return afterStepFinished(state, event);
    case 'turn.finished':
      return { ...addToHistory(state, turn.inputs), turn: null, queue: queueAfter(state.queue, turn.terms, event) };
    default:
      return afterCallEvent(state, event) ?? state;
  }
}
