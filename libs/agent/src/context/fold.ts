import {
  type ContextSavings,
  type DraftOf,
  REPLACE_CONTEXT,
  type SummaryPiece,
  type ToolResult,
} from '@muster/contracts';
import { attachmentsExpired } from '../prompts.ts';
import type { ActiveTurn, Message, SessionState, StepCall, UserMessage } from '../state.ts';
import { compacted, unsigned } from './trim.ts';

// What the events of compaction and of attachments do to a session's state.

/** Of the size that was refused, and of the window that the refusal named. */
const AFTER_OVERFLOW = { size: 0.7, window: 0.75 };

const added = (savings: ContextSavings, more: Partial<ContextSavings>): ContextSavings => ({
  messagesCompacted: savings.messagesCompacted + (more.messagesCompacted ?? 0),
  messagesDropped: savings.messagesDropped + (more.messagesDropped ?? 0),
  tokensSaved: savings.tokensSaved + (more.tokensSaved ?? 0),
  filesSaved: savings.filesSaved + (more.filesSaved ?? 0),
});

export function afterCompaction(
  state: SessionState,
  turn: ActiveTurn,
  event: DraftOf<'context.compacted'>,
): SessionState {
  const history = compacted(state.history, event);
  const held = [...history, ...turn.inputs].flatMap((message) =>
    message.role === 'user' && message.from?.kind === 'instructions' ? message.from.digest : [],
  );
  const isDone = event.cause === 'person' && !turn.inputs.some(({ from }) => from?.kind === 'person');
  return {
    ...state,
    history,
    // A folder's instructions that have gone are given again when work next reaches it.
    instructions: state.instructions.filter(({ digest }) => held.includes(digest)),
    turn: {
      ...turn,
      ...{ wanted: undefined, summary: undefined, isCompacted: event.cause !== 'model' },
      savings: added(turn.savings, event),
      phase: isDone ? { kind: 'answered', finish: 'stop' } : { kind: 'ready' },
    },
  };
}

export function afterSummaryCall(
  turn: ActiveTurn,
  piece: SummaryPiece,
  { summary: text }: DraftOf<'model.finished'>,
): Partial<ActiveTurn> {
  const soFar = turn.summary ?? { upTo: piece.upTo, readTo: 0, isLast: false, text: '', failures: 0 };
  return {
    phase: { kind: 'ready' },
    summary: text ? { ...soFar, ...piece, text } : { ...soFar, failures: soFar.failures + 1 },
  };
}

export function afterOverflow({ context }: ActiveTurn, { window }: DraftOf<'model.finished'>): Partial<ActiveTurn> {
  const ceiling = Math.min(
    (context?.tokens ?? 0) * AFTER_OVERFLOW.size,
    (window ?? Number.POSITIVE_INFINITY) * AFTER_OVERFLOW.window,
  );
  return { hasOverflowed: true, ceiling, wanted: { cause: 'overflow', text: '' } };
}

export function countedBy(
  { counted }: SessionState,
  { model, context }: ActiveTurn,
  { usage, estimated }: DraftOf<'model.finished'>,
): SessionState['counted'] {
  const tokens = usage && !estimated ? usage.input + usage.cacheRead + usage.cacheWrite : 0;
  return tokens && context ? { model, estimate: context.estimate, tokens } : counted;
}

const isSavedWhole = (result: ToolResult | undefined): boolean =>
  Boolean(result?.structuredContent?.full_result_ref ?? result?.structuredContent?.full_log_ref);

/** Once all of a step's results are in. */
export function afterResults({ savings }: ActiveTurn, calls: readonly StepCall[]): Partial<ActiveTurn> {
  const notes = calls.findLast(({ name, result }) => name === REPLACE_CONTEXT && result?.status === 'ok')?.arguments
    .notes;
  const filesSaved = calls.filter(({ result }) => isSavedWhole(result)).length;
  return {
    ...(filesSaved > 0 && { savings: added(savings, { filesSaved }) }),
    ...(typeof notes === 'string' && { wanted: { cause: 'model', text: notes } }),
  };
}

export function afterWithdrawal(
  state: SessionState,
  turn: ActiveTurn,
  { paths, reason }: DraftOf<'attachments.withdrawn'>,
): SessionState {
  const mark = (message: UserMessage): UserMessage => ({
    ...message,
    attachments: message.attachments?.map((file) =>
      paths.includes(file.path) ? { ...file, withdrawn: reason } : file,
    ),
  });
  const history = state.history.map((one): Message => (one.role === 'user' ? mark(one) : unsigned(one)));
  const inputs = turn.inputs.map(mark);
  if (reason === 'refused')
    return { ...state, history, turn: { ...turn, inputs, mediaSent: [], phase: { kind: 'ready' } } };
  return {
    ...state,
    history,
    attachments: state.attachments.filter(({ path }) => !paths.includes(path)),
    turn: { ...turn, inputs: [{ role: 'user', text: attachmentsExpired(paths) }, ...inputs] },
  };
}
