import type {
  DraftOf,
  EditorContext,
  Finish,
  Intent,
  Judged,
  Mode,
  NativeReply,
  Priority,
  RunTerms,
  ToolCall,
  ToolResult,
  Tuning,
  TurnError,
} from '@muster/contracts';
import type { ProgramState } from './programs/state.ts';

export interface LoadedImage {
  mediaType: string;
  base64: string;
}

/** History in a form that belongs to no provider. Every call is followed by exactly one result, in order. */
export type Message =
  | { role: 'user'; text: string; images?: readonly LoadedImage[] }
  | {
      role: 'assistant';
      text: string;
      reasoning: string;
      toolCalls: readonly ToolCall[];
      model: string;
      /** The provider's count of the request and of this answer together. */
      tokens?: number | undefined;
      native?: NativeReply | undefined;
    }
  | ({ role: 'tool'; callId: string; name: string } & ToolResult);

export interface QueuedTurn {
  id: string;
  userId: string;
  model: string;
  /** The models that are left to fall back on. */
  fallbacks: readonly string[];
  tuning: Tuning;
  priority: Priority;
  mode: Mode;
  maxSteps: number;
  intent: Intent;
  tools: readonly string[] | null;
  programs: boolean;
  editorContext: EditorContext | undefined;
  /** Set if a schedule sent it, and nobody is watching. */
  run: RunTerms | undefined;
  /** Text that enters the history with the next model call. */
  inputs: readonly string[];
}

export interface StepCall extends ToolCall {
  /** Set once the call has started: from then on it may have had its effect. */
  runner?: string | null;
  judged?: Judged;
  /** It is a completion check, which the schedule's owner wrote. */
  isCheck?: true;
  /** The program that made it. */
  parentId?: string;
  /** Set for a program, from when it starts. */
  program?: ProgramState | undefined;
  /** The last time that a person was asked about it. */
  asked?: DraftOf<'approval.requested'>;
  decided?: DraftOf<'approval.decided'> | undefined;
  result?: ToolResult;
}

export type FollowedFile = Pick<DraftOf<'instructions.followed'>, 'folder' | 'path' | 'digest'>;

export type Phase =
  | { kind: 'ready'; notBefore?: string | undefined }
  | { kind: 'calling'; callId: string; holdUsd: string | null }
  | { kind: 'tools'; calls: readonly StepCall[]; finish: Finish }
  | { kind: 'answered'; finish: Finish }
  | { kind: 'failed'; error: TurnError };

export interface ActiveTurn extends QueuedTurn {
  phase: Phase;
  steps: number;
  /** Failed model calls, in the whole turn and since the last good one. */
  failures: { total: number; inARow: number };
  /** Model calls lost in a crash since the last good one. */
  crashes: number;
  /** Replies since the last tool run in which the model stopped only to go on. */
  pauses: number;
  /** Something came after the last model call began, and must be answered. */
  unanswered: boolean;
  /** The step limit is reached: the model may only answer. */
  outOfSteps: boolean;
  cancelRequested: boolean;
  /** Its completion checks have begun since its last answer. */
  checked: boolean;
  /** A request for approval has gone unanswered. */
  unheard: boolean;
  /** The model that answered last is set to have no programs. */
  modelLacksPrograms: boolean;
  /** It has begun a call that writes or runs something. */
  mayHaveChanged: boolean;
  /** The files of instructions that it follows, by folder. */
  followed: readonly FollowedFile[];
}

export interface SessionState {
  history: readonly Message[];
  turn: ActiveTurn | null;
  queue: readonly QueuedTurn[];
  /** The models that write their tool calls in their replies. */
  inTextMode: readonly string[];
  /** The instructions that the history holds, the latest for each folder. */
  instructions: readonly FollowedFile[];
  /** What happened between turns, for the next one to hear. */
  news: readonly string[];
  /** The files whose content the model has read or written. */
  seen: ReadonlySet<string>;
  /** What its programs have stored, as JSON. */
  store: ReadonlyMap<string, string>;
}

export const EMPTY_SESSION: SessionState = {
  history: [],
  turn: null,
  queue: [],
  inTextMode: [],
  instructions: [],
  news: [],
  seen: new Set(),
  store: new Map(),
};
