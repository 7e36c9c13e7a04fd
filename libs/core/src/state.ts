import type {
  ContextUse,
  DraftOf,
  EditorContext,
  EventDraft,
  Finish,
  Intent,
  Judged,
  RequestRewrite,
  StopReason,
  ToolCall,
  ToolResult,
  TurnError,
} from '@muster/contracts';
import type { Message, UserMessage } from './messages.ts';

/** A turn as it was accepted: its sender, model, mode and limits. Only the mode can change. */
export type TurnTerms = DraftOf<'turn.queued'>;

/** What features keep, each under its own key. See slice.ts. */
export type Slices = Readonly<Record<string, object>>;

export interface QueuedTurn {
  id: string;
  userId: string;
  terms: TurnTerms;
  /** These two follow the latest steer. */
  intent: Intent;
  editorContext: EditorContext | undefined;
  /** What enters the history with the next step. */
  inputs: readonly UserMessage[];
  /** The messages that no `onMessage` hook has acted on yet. */
  newMessages: readonly string[];
  /** Set while it waits behind a turn that failed. `until` is null before that has been logged. */
  held?: { until: string | null } | undefined;
}

/** The calls that a call has made, as far as the log has them. See tools/coroutine.ts. */
export interface NestedCalls {
  /** One for each time that it ran until it waited. */
  waits: readonly DraftOf<'program.waiting'>[];
  calls: readonly StepCall[];
  /** When it is stopped, with whatever it waits for. */
  deadline?: string | undefined;
}

export interface StepCall extends ToolCall {
  /** Set if Muster made it and no model did: the first word of the event that holds it. */
  madeBy?: string | undefined;
  /** The call that made it. */
  parentId?: string;
  /** Set once the call has started: from then on it may have had its effect. */
  runner?: string | null;
  judged?: Judged;
  /** It has started, and a feature gives its result when the events that it waits for have come. */
  isParked?: true;
  /** Set for a call that makes calls, from when it starts. */
  nested?: NestedCalls | undefined;
  /** The last time that a person was asked about it. */
  asked?: DraftOf<'approval.requested'>;
  decided?: DraftOf<'approval.decided'> | undefined;
  result?: ToolResult;
}

export type Phase =
  | { kind: 'ready'; notBefore?: string | undefined }
  | { kind: 'calling'; started: DraftOf<'model.started'> }
  /** `resumes` is set for Muster's own calls. Their results stay out of the history, and the turn goes on where it stood. */
  | { kind: 'tools'; calls: readonly StepCall[]; finish: Finish; resumes?: Phase }
  | { kind: 'answered'; finish: Finish }
  | { kind: 'failed'; error: TurnError };

export interface ActiveTurn extends QueuedTurn {
  phase: Phase;
  /** The model in use, and those that are left to fall back on. */
  model: string;
  fallbacks: readonly string[];
  steps: number;
  /** Failed model calls, in the whole turn and since the last good one. */
  failures: { total: number; inARow: number };
  /** Model calls lost in a crash since the last good one. */
  crashes: number;
  /** Replies since the last tool run in which the model stopped only to go on. */
  pauses: number;
  /** Something came after the last model call began, and must be answered. */
  unanswered: boolean;
  /** Set once the turn is being stopped, as at its step limit: the model may only answer. */
  stopReason: StopReason | undefined;
  cancelRequested: boolean;
  /** A request for approval has gone unanswered. */
  approvalExpired: boolean;
  /** It has begun something that may write files. */
  mayHaveChanged: boolean;
  /** How its last request stood against the model's window. */
  window: ContextUse | undefined;
  /** What hooks have changed in its requests. */
  rewrite: RequestRewrite;
  slices: Slices;
}

export interface SessionState {
  history: readonly Message[];
  turn: ActiveTurn | null;
  queue: readonly QueuedTurn[];
  /** What happened between turns, for the next one to hear. */
  news: readonly UserMessage[];
  /** The models that write their tool calls in their replies. */
  inTextMode: readonly string[];
  /** The tools that are not offered, since they are of no use here. Undefined before the first step. */
  idleTools: readonly string[] | undefined;
  /** The files whose content the model has read or written. */
  seen: ReadonlySet<string>;
  /** What files held when the model last read, wrote or edited them, by path. */
  digests: ReadonlyMap<string, string>;
  slices: Slices;
}

/** The state of a session after one more event. */
export type Reducer = (state: SessionState, event: EventDraft) => SessionState;

/** The state after the events up to `seq`. It is plain data, so that a checkpoint can hold it. */
export interface Folded {
  state: SessionState;
  seq: number;
}

/** A session with a turn under way. */
export type TurnState = SessionState & { turn: ActiveTurn };

export const EMPTY_SESSION: SessionState = {
  history: [],
  turn: null,
  queue: [],
  news: [],
  inTextMode: [],
  idleTools: undefined,
  seen: new Set(),
  digests: new Map(),
  slices: {},
};

export const hasTurn = (state: SessionState): state is TurnState => state.turn !== null;

export const changeTurn = (state: TurnState, fields: Partial<ActiveTurn>): TurnState => ({
  ...state,
  turn: { ...state.turn, ...fields },
});

/** A tool that was of no use has become of use. Offering it costs the session's cached prefix, once. */
export const withToolInUse = <State extends SessionState>(state: State, name: string): State =>
  state.idleTools?.includes(name) ? { ...state, idleTools: state.idleTools.filter((idle) => idle !== name) } : state;

export const addToHistory = (state: TurnState, messages: readonly Message[]): TurnState =>
  messages.length ? { ...state, history: [...state.history, ...messages] } : state;
