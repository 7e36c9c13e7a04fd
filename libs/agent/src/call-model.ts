import { type DraftOf, modelReplaced } from '@muster/contracts';
import { chargeOf, fund } from './billing.ts';
import { turnFailed } from './drafts.ts';
import { historyFor } from './fold.ts';
import { runHooks } from './hooks.ts';
import { briefingFor } from './instructions.ts';
import type { DeltaKind, Model, ModelFailure, ModelRequest, Plan, World } from './ports.ts';
import { toolsOf } from './programs/catalog.ts';
import { offer } from './programs/offer.ts';
import { CHAT_PROMPT, SYSTEM_PROMPT } from './prompts.ts';
import { retryDelayMs } from './retry.ts';
import type { ActiveTurn, SessionState } from './state.ts';
import { wayOut } from './way-out.ts';

interface Attempt {
  turn: ActiveTurn;
  callId: string;
  model: Model;
  request: ModelRequest;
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
  const briefing = await briefingFor(world, state, turn, cancel);
  if ('problem' in briefing)
    return { events: [turnFailed(turn.id, { code: 'workspace_unavailable', detail: briefing.problem })] };
  const model = await world.models.reserve(turn, cancel);
  if ('code' in model) {
    const usual = model.code === 'model_not_found' ? await world.models.defaultFor(turn) : undefined;
    if (usual && usual !== turn.model) return { events: [modelReplaced(turn.id, turn.model, usual)] };
    return { events: [wayOut(state, turn, model) ?? turnFailed(turn.id, model)] };
  }

  if (model.textMode && !state.inTextMode.includes(turn.model)) {
    const text = `${turn.model} has no tools of its own, so it is asked to write its calls in its reply.`;
    return { events: [{ type: 'notice', turnId: turn.id, code: 'text_mode', model: turn.model, text }] };
  }

  const before = [...briefing, ...(await runHooks(world.hooks, 'before_model', turn, undefined)).events];
  const history = historyFor(state, before);
  const directTools = model.directTools ?? state.inTextMode.includes(turn.model);
  const tools = offer(toolsOf(world.tools, turn), { programs: turn.programs && model.programs, directTools });
  const request: ModelRequest = {
    system: tools.length ? SYSTEM_PROMPT : CHAT_PROMPT,
    history,
    tools,
    answerOnly: turn.outOfSteps,
    // Some providers refuse earlier calls in a request that has no tools, so those go as text.
    textMode: state.inTextMode.includes(turn.model) || (!tools.length && history.some(({ role }) => role === 'tool')),
  };
  const callId = world.newId();
  const funded = await fund(model, request, callId);
  if ('code' in funded) return { events: [turnFailed(turn.id, funded)] };
  const { outputCap, ...hold } = funded;
  const attempt: Attempt = { turn, callId, model, request: { ...request, outputCap } };
  const started: DraftOf<'model.started'> = {
    type: 'model.started',
    turnId: turn.id,
    callId,
    model: turn.model,
    tuning: model.tuning,
    ...hold,
    messages: history.length,
    ...(model.programs === false && { programs: false }),
  };
  return {
    events: [...before, started],
    async effect() {
      const finished = await send(world, attempt);
      return [finished, ...(await runHooks(world.hooks, 'after_model', turn, finished)).events];
    },
  };
}

async function send(world: World, attempt: Attempt): Promise<DraftOf<'model.finished'>> {
  const { turn, callId, model, request } = attempt;
  const sentAt = world.clock.now().getTime();
  const elapsedMs = (): number => world.clock.now().getTime() - sentAt;
  let firstTokenMs: number | null = null;
  const onDelta = (type: DeltaKind, text: string): void => {
    firstTokenMs ??= elapsedMs();
    if (text) world.publish({ type, turnId: turn.id, callId, text });
  };

  const reply = await model.call(request, onDelta);
  const { text, reasoning, toolCalls, native, finish, usage, failure } = reply;
  return {
    type: 'model.finished',
    turnId: turn.id,
    callId,
    text,
    reasoning,
    // Providers reuse their ids, within a session and even within a reply.
    toolCalls: toolCalls.map((call) => ({ id: world.newId(), ...call })),
    native,
    finish,
    usage,
    ...chargeOf(model, reply, request),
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
