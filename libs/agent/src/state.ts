import type { Finish, Mode, Target, ToolCall, ToolResult, TurnError } from '@muster/contracts';

/** History in a form that belongs to no provider. Every call is followed by exactly one result, in order. */
export type Message =
  | { role: 'user'; text: string }
  | { role: 'assistant'; text: string; reasoning: string; toolCalls: readonly ToolCall[] }
  | ({ role: 'tool'; callId: string; name: string } & ToolResult);

export interface QueuedTurn {
  id: string;
  userId: string;
  model: string;
  mode: Mode;
  maxSteps: number;
  /** Text that enters the history with the next model call. */
  inputs: readonly string[];
}

export interface StepCall extends ToolCall {
  /** Set once the call has started: from then on it may have had its effect. */
  runner?: string;
  targets?: readonly Target[];
  result?: ToolResult;
}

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
  /** Something came after the last model call began, and must be answered. */
  unanswered: boolean;
  /** The step limit is reached: the model may only answer. */
  outOfSteps: boolean;
  cancelRequested: boolean;
}

export interface SessionState {
  history: readonly Message[];
  turn: ActiveTurn | null;
  queue: readonly QueuedTurn[];
}

export const EMPTY_SESSION: SessionState = { history: [], turn: null, queue: [] };
