import type { DraftOf } from '@muster/contracts';
import { turnFailed } from '../events.ts';
import type { Attempt, TurnContext } from '../feature.ts';
import { eventsFrom } from '../hooks.ts';
import type { Plan } from '../move.ts';
import type { DeltaKind, ModelFailure, World } from '../ports.ts';
import type { ActiveTurn } from '../state.ts';
import { repairCall } from '../tools/repair/repair-call.ts';
import { chargeOf, fund, fundWithStart } from './billing.ts';
import { retryDelayMs } from './retry.ts';
import { withReplacements } from './rewrite.ts';

/** One request to a provider, with its hold before it and its charge after. */
export async function planAttempt(context: TurnContext, attempt: Attempt): Promise<Plan> {
  const { world, turn, budgets } = context;
  const { model } = attempt;
  const request = withReplacements(attempt.request, turn);
  const callId = world.newId();
  const funded = (!budgets.areTight && fundWithStart(model, request)) || (await fund(model, request, callId));
  if ('code' in funded) return { events: [turnFailed(turn.id, funded)] };
  const { outputCap: fundedCap, ...hold } = funded;
  return {
    events: [
      {
        type: 'model.started',
        turnId: turn.id,
        callId,
        model: model.name,
        tuning: model.tuning,
        ...hold,
        ...attempt.started,
      },
    ],
    async effect() {
      if (budgets.bindLastCall) model.noteBudgeted(hold.held);
      const outputCap = budgets.bindLastCall ? hold.held.output : fundedCap;
      const finished = await send(context, callId, { ...attempt, request: { ...request, outputCap } });
      if (attempt.loggedReply) return [finished];
      return [finished, ...(await eventsFrom(context, ({ afterModel }) => afterModel?.(context, finished)))];
    },
  };
}

async function send(
  { world, turn, tools }: TurnContext,
  callId: string,
  attempt: Attempt,
): Promise<DraftOf<'model.finished'>> {
  const { model, request, loggedReply } = attempt;
  const sentAt = world.clock.now().getTime();
  const elapsedMs = (): number => world.clock.now().getTime() - sentAt;
  let firstTokenMs: number | null = null;
  const onDelta = (type: DeltaKind, text: string): void => {
    firstTokenMs ??= elapsedMs();
    if (text && !loggedReply) world.publish({ type, turnId: turn.id, callId, text });
  };

  const reply = await model.call(request, onDelta);
  const { text, reasoning, toolCalls, native, finish, usage, failure } = reply;
  const said = loggedReply
    ? { text: '', reasoning: '', toolCalls: [], ...loggedReply(reply) }
    : // Providers reuse their ids, within a session and even within a reply.
      {
        text,
        reasoning,
        toolCalls: toolCalls.map((call) => ({ id: world.newId(), ...repairCall(tools, call) })),
        native,
      };
  return {
    type: 'model.finished',
    turnId: turn.id,
    callId,
    ...said,
    finish,
    usage,
    ...chargeOf(model, reply, request),
    durationMs: elapsedMs(),
    firstTokenMs,
    ...(failure && { error: { code: failure.code, detail: failure.detail }, window: failure.window }),
    ...(failure && { retryAt: retryTime(world, turn, failure, attempt) }),
  };
}

function retryTime(world: World, turn: ActiveTurn, failure: ModelFailure, attempt: Attempt): string | undefined {
  const isAtOnce = attempt.retriesOverflow && failure.code === 'context_overflow';
  // The turn's own model stands in for one that writes summaries.
  const hasFallback = turn.fallbacks.length > 0 || attempt.model.name !== turn.model;
  const delayMs = isAtOnce ? 0 : retryDelayMs(failure, turn.failures, hasFallback, world.random());
  return delayMs === null ? undefined : new Date(world.clock.now().getTime() + delayMs).toISOString();
}
