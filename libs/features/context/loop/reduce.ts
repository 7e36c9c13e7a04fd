import type { ContextSavings, DraftOf, EventDraft, SummaryPiece } from '@muster/contracts';
import { REPLACE_CONTEXT } from '@muster/contracts';
import type { ActiveTurn, SessionState, StepCall, TurnState } from '@muster/core';
import { changeTurn, FALLS_BACK, hasTurn, isAnswered, isFromPerson, withFailure } from '@muster/core';
import { compaction, sessionContext } from './state.ts';
import { compacted } from './trim.ts';

// What events do to the state of compaction.

/** Of the size that was refused, and of the window that the refusal named. */
const AFTER_OVERFLOW = { size: 0.7, window: 0.75 };

type Finished = DraftOf<'model.finished'>;

function withSavings(state: TurnState, more: Partial<ContextSavings>): TurnState {
  const { savings } = compaction.of(state.turn);
  return compaction.set(state, {
    savings: {
      messagesCompacted: savings.messagesCompacted + (more.messagesCompacted ?? 0),
      messagesDropped: savings.messagesDropped + (more.messagesDropped ?? 0),
      tokensSaved: savings.tokensSaved + (more.tokensSaved ?? 0),
      filesSaved: savings.filesSaved + (more.filesSaved ?? 0),
    },
  });
}

/** A turn that is /compact has no message. */
export function reduceCompactTurn(state: SessionState, event: EventDraft, before: SessionState): SessionState {
  if (event.type === 'turn.queued' && event.compact) {
    const queue = state.queue.map((turn) => (turn.terms === event ? { ...turn, inputs: [], newMessages: [] } : turn));
    return { ...state, queue };
  }
  if (!hasTurn(state) || state.turn.id === before.turn?.id || !state.turn.terms.compact) return state;
  return compaction.set(state, { wanted: { cause: 'person', text: state.turn.terms.compact.focus } });
}

/** A call for a summary is no step. */
export function interceptSummaryCall(state: TurnState, event: EventDraft): TurnState | undefined {
  const { phase } = state.turn;
  if (event.type === 'model.started' && event.summary)
    return changeTurn(state, { phase: { kind: 'calling', started: event } });
  const piece = phase.kind === 'calling' && phase.started.summary;
  return event.type === 'model.finished' && piece ? afterSummaryCall(state, piece, event) : undefined;
}

/** A provider that is away says nothing against the summary, so no history is dropped for that. */
function afterSummaryCall(state: TurnState, piece: SummaryPiece, event: Finished): TurnState {
  const { summary: text, finish, error, retryAt } = event;
  const { turn } = state;
  const summary = compaction.of(turn).summary ?? { upTo: piece.upTo, readTo: 0, isLast: false, text: '', failures: 0 };
  const change = (fields: Partial<ActiveTurn>, changed = summary): TurnState =>
    compaction.set(changeTurn(state, fields), { summary: changed });
  if (finish === 'unknown') return change({ phase: { kind: 'ready' }, crashes: turn.crashes + 1 });
  if (retryAt)
    return change({ phase: { kind: 'ready', notBefore: retryAt }, failures: withFailure(turn.failures, event) });
  const goingOn = { phase: { kind: 'ready' }, failures: { ...turn.failures, inARow: 0 }, crashes: 0 } as const;
  if (error && FALLS_BACK.includes(error.code))
    return summary.isOwn ? change({ phase: { kind: 'failed', error } }) : change(goingOn, { ...summary, isOwn: true });
  return change(goingOn, text ? { ...summary, ...piece, text } : { ...summary, failures: summary.failures + 1 });
}

export function reduceCompaction(state: TurnState, event: EventDraft, before: TurnState): TurnState {
  switch (event.type) {
    case 'context.compacted':
      return afterCompaction(state, event);
    case 'notice':
      if (event.code === 'changes_lost' || event.code === 'storing_delayed') return state;
      return compaction.set(state, { isCompacted: false, ceiling: undefined });
    case 'model.started':
      return compaction.set(state, { isCompacted: false, mediaSent: event.media ?? [] });
    case 'model.finished':
      return afterStep(withCount(state, event), event);
    case 'tool.finished':
      return withNotesWanted(isSavedApart(event) ? withSavings(state, { filesSaved: 1 }) : state, event, before);
    default:
      return state;
  }
}

function afterCompaction(state: TurnState, event: DraftOf<'context.compacted'>): TurnState {
  const isDone = event.cause === 'person' && !state.turn.inputs.some(isFromPerson);
  const changed = changeTurn(
    { ...state, history: compacted(state.history, event) },
    { phase: isDone ? { kind: 'answered', finish: 'stop' } : { kind: 'ready' } },
  );
  return withSavings(
    compaction.set(changed, { wanted: undefined, summary: undefined, isCompacted: event.cause !== 'model' }),
    event,
  );
}

function afterStep(state: TurnState, event: Finished): TurnState {
  if (isAnswered(event)) return compaction.set(state, { hasOverflowed: false, suspects: [] });
  if (event.error?.code !== 'context_overflow' || !event.retryAt) return state;
  const ceiling = Math.min(
    (state.turn.window?.tokens ?? 0) * AFTER_OVERFLOW.size,
    (event.window ?? Number.POSITIVE_INFINITY) * AFTER_OVERFLOW.window,
  );
  return compaction.set(state, { hasOverflowed: true, ceiling, wanted: { cause: 'overflow', text: '' } });
}

function withCount(state: TurnState, { usage, estimated }: Finished): TurnState {
  const { model, window } = state.turn;
  const tokens = usage && !estimated ? usage.input + usage.cacheRead + usage.cacheWrite : 0;
  return tokens && window
    ? sessionContext.set(state, { counted: { model, estimate: window.estimate, tokens } })
    : state;
}

/** A command's log is kept even where all of it is shown, and that saves nothing. */
function isSavedApart({ structuredContent, parentId, text }: DraftOf<'tool.finished'>): boolean {
  const ref = structuredContent?.full_result_ref ?? structuredContent?.full_log_ref;
  return !parentId && typeof ref === 'string' && text.includes(ref);
}

/** Once all of a step's results are in, the model's notes replace its history if it has asked for that. */
function withNotesWanted(state: TurnState, event: DraftOf<'tool.finished'>, { turn: { phase } }: TurnState): TurnState {
  if (phase.kind !== 'tools' || state.turn.phase.kind === 'tools') return state;
  const isReplacing = ({ name, result = event }: StepCall): boolean =>
    name === REPLACE_CONTEXT && result.status === 'ok';
  const notes = phase.calls.findLast(isReplacing)?.arguments.notes;
  return typeof notes === 'string' ? compaction.set(state, { wanted: { cause: 'model', text: notes } }) : state;
}
