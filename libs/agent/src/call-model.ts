import type { DraftOf } from '@muster/contracts';
import { chargeFor, holdOf } from '@muster/metering';
import { turnFailed } from './drafts.ts';
import { historyFor } from './fold.ts';
import { runHooks } from './hooks.ts';
import type { DeltaKind, Model, ModelFailure, ModelRequest, Plan, World } from './ports.ts';
import { SYSTEM_PROMPT } from './prompts.ts';
import { estimateInputTokens } from './request-size.ts';
import { retryDelayMs } from './retry.ts';
import type { ActiveTurn, SessionState } from './state.ts';

interface Attempt {
  turn: ActiveTurn;
  callId: string;
  model: Model;
  request: ModelRequest;
  inputTokens: number;
}

export async function planModelCall(
  world: World,
  state: SessionState,
  turn: ActiveTurn,
  cancel: AbortSignal,
): Promise<Plan> {
  if (!(await world.mayAct(turn))) {
    const detail = 'The sender of this turn may no longer work in this session.';
    return { events: [turnFailed(turn.id, { code: 'forbidden', detail })] };
  }
  const model = await world.models.reserve(turn, cancel);
  if ('code' in model) return { events: [turnFailed(turn.id, model)] };

  const before = await runHooks(world.hooks, 'before_model', turn, undefined);
  const history = historyFor(state, before.events);
  const request: ModelRequest = { system: SYSTEM_PROMPT, history, tools: world.tools, answerOnly: turn.outOfSteps };
  const attempt: Attempt = { turn, callId: world.newId(), model, request, inputTokens: estimateInputTokens(request) };
  const started: DraftOf<'model.started'> = {
    type: 'model.started',
    turnId: turn.id,
    callId: attempt.callId,
    model: turn.model,
    prices: model.prices,
    holdUsd: holdOf(attempt.inputTokens, model.maxOutputTokens, model.prices),
  };
  return {
    events: [...before.events, started],
    async effect() {
      const finished = await send(world, attempt, cancel);
      return [finished, ...(await runHooks(world.hooks, 'after_model', turn, finished)).events];
    },
  };
}

async function send(world: World, attempt: Attempt, cancel: AbortSignal): Promise<DraftOf<'model.finished'>> {
  const { turn, callId, model, request, inputTokens } = attempt;
  const sentAt = world.clock.now().getTime();
  const elapsedMs = (): number => world.clock.now().getTime() - sentAt;
  let firstTokenMs: number | null = null;
  const onDelta = (type: DeltaKind, text: string): void => {
    firstTokenMs ??= elapsedMs();
    if (text) world.publish({ type, turnId: turn.id, callId, text });
  };

  const { text, reasoning, toolCalls, finish, usage, failure } = await model.call(request, onDelta, cancel);
  const output = usage ? '' : text + toolCalls.map((call) => call.name + JSON.stringify(call.arguments)).join('');
  return {
    type: 'model.finished',
    turnId: turn.id,
    callId,
    text,
    reasoning,
    // Providers reuse their ids, within a session and even within a reply.
    toolCalls: toolCalls.map((call) => ({ id: world.newId(), ...call })),
    finish,
    usage,
    ...chargeFor({ usage, refused: failure?.refused ?? false, inputTokens, output, reasoning }, model.prices),
    durationMs: elapsedMs(),
    firstTokenMs,
    ...(failure && failureFields(world, turn, failure)),
  };
}

function failureFields(
  world: World,
  turn: ActiveTurn,
  failure: ModelFailure,
): Pick<DraftOf<'model.finished'>, 'error' | 'retryAt'> {
  const error = { code: failure.code, detail: failure.detail };
  const delayMs = retryDelayMs(failure, turn.failures, world.random());
  if (delayMs === null) return { error };
  return { error, retryAt: new Date(world.clock.now().getTime() + delayMs).toISOString() };
}
