import type { Checklist, DraftOf, TurnError } from '@muster/api';
import type { CallResult, CallRow, ChildFinished, ChildStarted, MemoryRow, MessageRow, NoticeRow } from './rows.ts';
import type { Charge } from './spend.ts';

export type Notice = NoticeRow['event'] | MemoryRow['event'];

/** More of a model's answer or reasoning. A text that a reconnect sends again is not repeated. */
export interface TextAdded {
  kind: 'text-added';
  channel: 'text' | 'reasoning';
  callId: string;
  text: string;
}

export interface AnswerFinished {
  kind: 'answer-finished';
  callId: string;
  text: string;
  /** The end of each text that no `text-added` has carried. In a replay, that is all of it. */
  rest: Record<TextAdded['channel'], string>;
  /**
   * - `failed`: the request ended in an error.
   * - `lost`: the worker died during it, and the model is asked again.
   * - `interrupted`: the same for an outside agent, which is not asked again.
   * - `summary`: it was a request to compact the history, and is no answer.
   */
  status: 'answered' | 'failed' | 'lost' | 'interrupted' | 'summary';
  /** Set if the request is tried again. `isRepeat` means that the try before failed in the same way. */
  retry: { error: TurnError; at: string; waitMs: number; isRepeat: boolean } | undefined;
  charge: Charge | undefined;
}

export interface CallFinished {
  /** The result of a flow (a plan, a pipeline, an experiment or a pull request) is its turn's answer. */
  kind: 'call-finished' | 'flow-finished';
  /** Undefined if the call was made before the first event that the transcript was given. */
  row: CallRow | undefined;
  result: CallResult;
  /** Some of its output came as `output-added`. */
  wasStreamed: boolean;
}

/**
 * What one event adds, for a view that can only append: a terminal, a protocol's stream or a file.
 * A program's calls come as updates of their own, so the `nested` of a row here may be out of date.
 */
export type Update =
  /** A steer joins the running turn at once. Any other message waits in the queue. */
  | { kind: 'message-sent'; row: MessageRow }
  /** Its turn starts, or was cancelled in the queue. */
  | { kind: 'message-dequeued'; row: MessageRow }
  | TextAdded
  | AnswerFinished
  | { kind: 'call-added'; row: CallRow }
  /** A repeatable call starts again after a crash. */
  | { kind: 'call-started'; row: CallRow }
  /** `text` is what is new in `row.output`, which after a reconnect may be nothing. */
  | { kind: 'output-added'; row: CallRow; text: string }
  | CallFinished
  | { kind: 'checklist-updated'; checklist: Checklist }
  | { kind: 'approval-requested'; request: DraftOf<'approval.requested'> }
  | { kind: 'approval-decided'; decision: DraftOf<'approval.decided'> }
  | { kind: 'child-started'; child: ChildStarted }
  | { kind: 'child-finished'; end: ChildFinished }
  | { kind: 'notice'; event: Notice }
  | { kind: 'turn-finished'; end: DraftOf<'turn.finished'> };
