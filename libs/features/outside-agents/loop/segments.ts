import type { DraftOf, EventDraft, ToolCall, TurnError } from '@muster/contracts';
import type { Message, Plan, SessionState, TurnContext } from '@muster/core';
import { policyOf, recentConversation, replacedIn, toolFinished, turnFailed, withheldFor } from '@muster/core';
import { minusUsd } from '@muster/metering';
import type { PromptEnd, PromptStart, Segment } from '../contract/values.ts';
import { chosenModelIn, OUTSIDE_PERMISSION } from '../contract/values.ts';
import type { OutsideAgentPorts } from './ports.ts';
import type { OpenPrompt } from './state.ts';
import { answering, conversation } from './state.ts';

const LOST: Segment = { text: '', reasoning: '', end: { finish: 'lost' } };
const INTERRUPTED =
  'The outside agent was interrupted, and the message is not sent again. Look at what it has changed before you go on.';

const promptTextOf = ({ inputs }: OpenPrompt): string =>
  inputs
    .flatMap(({ text, attachments = [] }) => [...attachments.map(({ path }) => `Attached: ${path}`), text])
    .filter(Boolean)
    .join('\n\n');

/** A message that got no answer is left out, so that the agent is not led to do that work a second time. */
function answered(history: readonly Message[]): Message[] {
  const kept: Message[] = [];
  let asked: Message[] = [];
  for (const message of history) {
    if (message.role === 'user' && message.from?.kind === 'person') asked = [message];
    if (message.role === 'assistant' && !message.toolCalls.length) kept.push(...asked.splice(0), message);
  }
  return kept;
}

async function startOf(
  context: TurnContext,
  prompt: OpenPrompt,
  agent: OutsideAgentPorts,
): Promise<PromptStart | undefined> {
  const { state, turn } = context;
  const access = await agent.access(turn);
  const policy = await policyOf(context);
  if ('problem' in access) return undefined;
  return {
    access,
    text: replacedIn(promptTextOf(prompt), turn.rewrite),
    session: conversation.of(state).session,
    model: chosenModelIn(turn.model),
    defaultModel: conversation.of(state).defaultModel,
    background: recentConversation(
      answered(state.history).map((message) => ({ ...message, text: replacedIn(message.text, turn.rewrite) })),
    ),
    withheld: withheldFor({ name: OUTSIDE_PERMISSION }, { tier: 'exec', targets: [] }, policy),
    readOnly: access.writesThroughHost || policy.mode === 'read_only',
    policy: { ...policy, rules: [...policy.rules] },
  };
}

/** An agent reports what its session has cost so far. */
function costOf(state: SessionState, { session, totalUsd }: PromptEnd): string | null {
  const known = conversation.of(state);
  if (totalUsd === undefined) return null;
  const more = minusUsd(totalUsd, (session === known.session && known.totalUsd) || '0');
  return more.startsWith('-') ? totalUsd : more;
}

function eventsOf(
  { state, turn }: TurnContext,
  { id: promptId }: OpenPrompt,
  step: Pick<DraftOf<'model.finished'>, 'callId' | 'durationMs'>,
  { text, reasoning, call: made, end }: Segment,
): EventDraft[] {
  const result = made?.result;
  const call: ToolCall | undefined = made && {
    id: made.id,
    name: made.name,
    arguments: made.arguments,
    execution: result ? 'external' : 'host',
  };
  const problem = end?.finish === 'lost' ? INTERRUPTED : end?.problem && `${turn.terms.agent}: ${end.problem}`;
  const finished: DraftOf<'model.finished'> = {
    type: 'model.finished',
    turnId: turn.id,
    ...step,
    text,
    reasoning,
    toolCalls: call ? [call] : [],
    finish: !end ? 'tool_calls' : end.finish === 'lost' ? 'unknown' : end.finish,
    usage: end?.usage ?? null,
    rates: null,
    estimated: false,
    firstTokenMs: null,
    costUsd: end ? costOf(state, end) : null,
    ...(problem && { error: { code: 'agent_failed', detail: problem } }),
    outside: {
      promptId,
      ended: Boolean(end),
      session: end?.session,
      defaultModel: end?.defaultModel,
      totalUsd: end?.totalUsd,
    },
  };
  return [finished, ...(call && result ? [toolFinished(turn.id, call, result)] : [])];
}

/** Whatever keeps a prompt from being sent, or else the runner that it goes to. */
async function runnerFor(
  { turn, cancel }: TurnContext,
  promptId: string,
  agent: OutsideAgentPorts,
): Promise<string | TurnError> {
  const access = await agent.access(turn);
  if ('problem' in access) return { code: 'agent_failed', detail: access.problem };
  const runner = await agent.runner(cancel);
  if (typeof runner !== 'string') return { code: 'workspace_unavailable', detail: runner.problem };
  return (await agent.fund(turn, promptId, cancel)) ?? runner;
}

/** Begins a prompt, or reads on in it. After a crash, it attaches to the prompt that the log names. */
export async function planSegment(context: TurnContext, agent: OutsideAgentPorts): Promise<Plan> {
  const { world, state, turn, cancel } = context;
  const { prompt: open } = answering.of(turn);
  const mayAct = await world.mayAct(turn);
  const callId = turn.phase.kind === 'calling' ? turn.phase.started.callId : world.newId();
  const runner = open?.runner ?? (await runnerFor(context, callId, agent));
  if (typeof runner !== 'string') return { events: [turnFailed(turn.id, runner)] };
  const prompt = open ?? { id: callId, runner, segment: 0, approved: [], inputs: turn.inputs };
  const started: DraftOf<'model.started'> = {
    type: 'model.started',
    turnId: turn.id,
    callId,
    model: turn.model,
    tuning: turn.terms.tuning,
    holdUsd: null,
    outside: { promptId: prompt.id, runner },
  };
  const start = prompt.segment ? undefined : await startOf(context, prompt, agent);
  const last = state.history.at(-1);
  return {
    events: turn.phase.kind === 'calling' ? [] : [started],
    async effect() {
      const began = world.clock.now().getTime();
      const segment = await agent.read(
        {
          turnId: turn.id,
          runner,
          promptId: prompt.id,
          segment: prompt.segment,
          start,
          result: last?.role === 'tool' ? { callId: last.callId, status: last.status, text: last.text } : undefined,
        },
        (type, text) => world.publish({ type, turnId: turn.id, callId, text }),
        mayAct && !turn.cancelRequested ? cancel : AbortSignal.abort(),
      );
      const durationMs = world.clock.now().getTime() - began;
      return eventsOf(context, prompt, { callId, durationMs }, segment ?? LOST);
    },
  };
}
