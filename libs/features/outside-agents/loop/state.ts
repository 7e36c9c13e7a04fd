import type { DraftOf } from '@muster/contracts';
import type { TurnState, UserMessage } from '@muster/core';
import { changeTurn, sessionSlice, turnSlice } from '@muster/core';
import type { PromptEnd } from '../contract/values.ts';

/** A person has let the agent write this path or run this command, for the reason that `rule` gave. */
export interface ApprovedAhead {
  tool: string;
  subject: string;
  approvalId: string;
  rule: string;
}

/** A message that the agent is answering. */
export interface OpenPrompt {
  id: string;
  runner: string;
  /** How many segments of the answer are in the log. */
  segment: number;
  approved: readonly ApprovedAhead[];
  inputs: readonly UserMessage[];
}

/** The agent's own id for this conversation, the model that it began with, and what it says that has cost. */
export const conversation = sessionSlice<Pick<PromptEnd, 'session' | 'defaultModel' | 'totalUsd'>>('outside', {});

export const answering = turnSlice<{ prompt: OpenPrompt | undefined }>('outside', { prompt: undefined });

export function afterPrompt(state: TurnState, { outside }: DraftOf<'model.started'>, before: TurnState): TurnState {
  if (!outside) return state;
  const prompt = { id: outside.promptId, runner: outside.runner, segment: 0, approved: [], inputs: before.turn.inputs };
  return answering.set(changeTurn(state, { mayHaveChanged: true }), { prompt });
}

export function afterSegment(state: TurnState, { outside }: DraftOf<'model.finished'>): TurnState {
  const { prompt } = answering.of(state.turn);
  if (!prompt) return state;
  if (outside && !outside.ended) return answering.set(state, { prompt: { ...prompt, segment: prompt.segment + 1 } });
  const known = conversation.of(state);
  const session = outside?.session ?? known.session;
  const totalUsd = outside?.totalUsd ?? (session === known.session ? known.totalUsd : undefined);
  const defaultModel = outside?.defaultModel ?? known.defaultModel;
  return conversation.set(answering.set(state, { prompt: undefined }), { session, defaultModel, totalUsd });
}
