import type { DraftOf, ToolCall, ToolResult, TurnError } from '@muster/contracts';

export const toolFinished = (turnId: string, call: ToolCall, result: ToolResult): DraftOf<'tool.finished'> => ({
  type: 'tool.finished',
  turnId,
  callId: call.id,
  name: call.name,
  parentId: null,
  ...result,
});

export const turnFailed = (turnId: string, error: TurnError): DraftOf<'turn.finished'> => ({
  type: 'turn.finished',
  turnId,
  status: 'failed',
  error,
});

/** A model call whose worker died. It counts at its hold, as an estimate. */
export const modelCallLost = (turnId: string, callId: string, holdUsd: string | null): DraftOf<'model.finished'> => ({
  type: 'model.finished',
  turnId,
  callId,
  text: '',
  reasoning: '',
  toolCalls: [],
  finish: 'unknown',
  usage: null,
  rates: null,
  costUsd: holdUsd,
  estimated: true,
  durationMs: null,
  firstTokenMs: null,
});
