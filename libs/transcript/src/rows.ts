import type {
  Approval,
  Attachment,
  Check,
  ChildEnd,
  ChildTurn,
  ContextUse,
  DraftOf,
  EarlierMessage,
  EventDraft,
  Flow,
  FromAgent,
  Intent,
  LoggedEvent,
  RoundTerms,
  RunTerms,
  ToolCall,
} from '@muster/api';

import { isFlowTool } from '@muster/api';
import type { Spend } from './spend.ts';

// What a session's log looks like on the screen. A row is never changed, only replaced, so a view can skip the others.

/** A type whose feature has been removed adds nothing. */
type EventAmong<Type extends string> = Extract<EventDraft, { type: Type }>;

interface Keyed {
  key: string;
  turnId: string;
}

export interface MessageRow extends Keyed {
  kind: 'message';
  userId: string;
  text: string;
  /** What the model is given, if `text` is a slash command. */
  expanded?: string;
  at: string;
  intent: Intent;
  isSteer: boolean;
  attachments: readonly Attachment[] | undefined;
  /** Set if a schedule sent it. */
  run?: RunTerms;
  /** Set if its pull request's reviews or checks started it. */
  round?: RoundTerms;
  /** Set if an agent sent it. */
  from?: FromAgent;
  role?: string;
  checks?: readonly Check[];
  /** What was said elsewhere before it. */
  history?: readonly EarlierMessage[];
  flow?: Flow;
  /** It takes up a turn that failed, whose row has the same message. */
  isRetry?: boolean;
  /** Set once it has had to wait behind a turn that failed. */
  heldUntil?: string;
  /** The paths of its images and other media that the model was not shown. */
  unseen?: readonly string[];
}

export interface AnswerRow extends Keyed {
  kind: 'answer';
  text: string;
  reasoning: string;
  /** Set if it is the result of a plan, a pipeline or an experiment, which no model wrote. */
  isOfFlow?: true;
  /** Undefined while it streams. */
  end?: Pick<DraftOf<'model.finished'>, 'finish' | 'error' | 'retryAt'> & { isLast: boolean };
}

export interface Child extends ChildTurn {
  role: string;
  /** Undefined while it works. */
  end: ChildEnd | undefined;
}

export type ChildStarted = ChildTurn & { turnId: string; callId: string; role: string };
export type ChildFinished = ChildEnd & { turnId: string };

export type CallResult = Extract<LoggedEvent, { type: 'tool.finished' }>;

export interface CallRow extends Keyed {
  kind: 'call';
  /** For `call_tool`, this is the call that it holds. */
  call: ToolCall;
  /** The call as the model sent it. Undefined if a program or Muster itself made it. */
  modelCall?: ToolCall;
  /** Set if it is one of a run's completion checks, which no model has asked for. */
  check?: Check;
  /** What it has printed so far. */
  output: string;
  /** A program's own calls. */
  nested: CallRow[];
  asked?: DraftOf<'approval.requested'>;
  decided?: DraftOf<'approval.decided'>;
  startedAt?: string;
  result?: CallResult;
  /** Set if it gave a child session a turn. */
  child?: Child;
  /** Set if it went on in the background. */
  process?: { isRunning: boolean; exitCode?: number | null };
}

export interface NoticeRow extends Keyed {
  kind: 'notice';
  event: EventAmong<
    | 'notice'
    | 'tool.resolved'
    | 'changes.restored'
    | 'checks.started'
    | 'context.compacted'
    | 'attachments.withdrawn'
    | 'hooks.ran'
    | 'instructions.skipped'
    | 'session.continued'
  >;
}

export interface MemoryRow extends Keyed {
  kind: 'memory';
  event: EventAmong<'memory.recalled' | 'memory.proposed' | 'memory.skipped' | 'knowledge.recalled'>;
}

/** A warning before a turn's first call that an outside agent ran itself, and only reported. */
interface ReportedRow extends Keyed {
  kind: 'reported';
}

/** What a session under this one waits for. It is in that session's log, and not in this one's. */
interface ChildApprovalRow extends Keyed {
  kind: 'child-approval';
  approval: Approval;
}

export interface OpenTurn {
  id: string;
  userId: string;
  startedAt: string;
  model: string;
  spend: Spend;
  isWaiting: boolean;
  isStopping: boolean;
  isSummarising: boolean;
}

export type WindowUse = Pick<ContextUse, 'tokens' | 'window' | 'budget'>;

export interface FooterRow extends Keyed {
  kind: 'footer';
  end: DraftOf<'turn.finished'>;
  /** Undefined if it was cancelled in the queue. */
  ran?: Pick<OpenTurn, 'model' | 'spend'> & { ms: number };
  undone: readonly string[];
}

export type Row = MessageRow | AnswerRow | CallRow | NoticeRow | MemoryRow | ReportedRow | ChildApprovalRow | FooterRow;

/** The one call of a turn that is a plan, a pipeline, an experiment or a pull request. */
export const isFlowCall = ({ call, key, turnId }: CallRow): boolean => isFlowTool(call.name) && key === turnId;

/** How many errors a write has brought into its files. */
export function newErrorCount({ structuredContent }: CallResult): number {
  const count = structuredContent?.new_error_count;
  return typeof count === 'number' ? count : 0;
}

export const isAsking = ({ asked, decided, result }: CallRow): boolean => Boolean(asked && !decided && !result);
