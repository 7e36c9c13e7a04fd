import type { EventDraft, Flow, ToolResult, Verdict } from '@muster/contracts';
import { FLOW_TOOLS, nestedId, TurnError } from '@muster/contracts';
import type {
  ActiveTurn,
  Message,
  Move,
  NestedCalls,
  Phase,
  Ruling,
  StepCall,
  TurnContext,
  TurnState,
} from '@muster/core';
import {
  addToHistory,
  allCalls,
  append,
  changeTurn,
  isFromPerson,
  isSentIn,
  recentConversation,
  toolFinished,
  withApproval,
  withInputsTaken,
} from '@muster/core';
import { runExperiment } from '../rules/experiment.ts';
import type { Asked, FlowEnd, Goal, Steps } from '../rules/flow.ts';
import { runPipeline } from '../rules/pipeline.ts';
import { runPlan } from '../rules/plan/run-plan.ts';
import { runPullRequest } from '../rules/pull-request.ts';
import { delegation } from './state.ts';
import { endsOf } from './waiting.ts';

// A plan, a pipeline or an experiment is a flow: a generator that yields calls. The worker works it out itself.

/** A turn that is a flow begins with that flow's call, in place of a step. */
export function beginFlow({ turn }: TurnState): Move | undefined {
  if (!turn.terms.flow || delegation.of(turn).task || turn.cancelRequested) return undefined;
  const { kind, ...settings } = turn.terms.flow;
  return append({
    type: 'flow.started',
    turnId: turn.id,
    calls: [{ id: turn.id, name: FLOW_TOOLS[kind], arguments: settings }],
  });
}

export function afterFlowStarted(state: TurnState): TurnState {
  const { inputs, terms } = state.turn;
  // A retry's goal is in the history already.
  const retried = state.history.filter((message) => isSentIn(terms.retries, message));
  const own = [...retried, ...inputs.filter(isFromPerson)];
  const before = retried[0] ? state.history.slice(0, state.history.indexOf(retried[0])) : state.history;
  const task = terms.flow && {
    flow: terms.flow,
    goal: { text: own.flatMap(({ text }) => text || []).join('\n\n'), background: recentConversation(before) },
    attachments: own.flatMap(({ attachments = [] }) => attachments),
  };
  return delegation.set(withInputsTaken(state), { task });
}

/** A flow's result is its turn's answer. */
export function afterFlowEnded(state: TurnState, { status, text, structuredContent }: ToolResult): TurnState {
  const code = TurnError.shape.code.catch('flow_failed').parse(structuredContent?.code);
  const phase: Phase =
    status === 'ok'
      ? { kind: 'answered', finish: 'stop' }
      : { kind: 'failed', error: { code, detail: text.split('\n\n')[0] ?? '' } };
  const answer: Message = { role: 'assistant', text, reasoning: '', toolCalls: [], model: state.turn.model };
  return addToHistory(changeTurn(state, { phase }), [answer]);
}

/** A plan repeats its checks after each step, and a command that a person has allowed for that is not put to them again. */
export function approveRepeatedCheck(turn: ActiveTurn, call: StepCall, { verdict, judged }: Ruling): Verdict {
  if (call.madeBy !== 'flow' || call.name !== 'bash' || call.asked) return verdict;
  const isSame = ({ name, arguments: args, decided }: StepCall): boolean =>
    name === call.name && args.command === call.arguments.command && decided?.decision === 'allow';
  return withApproval(verdict, judged, allCalls(turn).find(isSame) ?? call);
}

function stepsOf(flow: Flow, goal: Goal): Steps<FlowEnd> {
  if (flow.kind === 'plan') return runPlan(goal, flow);
  if (flow.kind === 'pull_request') return runPullRequest(flow);
  return flow.kind === 'pipeline' ? runPipeline(goal, flow) : runExperiment(goal, flow);
}

const CHANGED: FlowEnd = {
  text: 'It was begun by another version of Muster, which went about it differently.',
  error: 'flow_failed',
};

/** Enough to tell that an answer in the log is to the call that is asked for, and from the same agent. */
const outlineOf = (calls: readonly Asked[]): string =>
  calls.map(({ name, arguments: args }) => `${name} ${args.session_id}`).join();

/** Runs a flow from its start over the answers in the log, and on to its next calls or its end. */
function replay(state: TurnState, { waits, calls }: NestedCalls): ReturnType<Steps<FlowEnd>['next']> {
  const { task } = delegation.of(state.turn);
  if (!task) return { done: true, value: CHANGED };
  const steps = stepsOf(task.flow, task.goal);
  const left = [...calls];
  let next = steps.next();
  for (const wait of waits) {
    const made = left.splice(0, wait.calls.length);
    if (next.done || outlineOf(next.value) !== outlineOf(made)) return { done: true, value: CHANGED };
    next = steps.next(
      made.flatMap((call) =>
        call.result ? { ...call.result, decided: call.decided, end: endsOf(state, call.id)[0] } : [],
      ),
    );
  }
  return next;
}

export async function advanceFlow(
  { world, state, turn }: TurnContext,
  call: StepCall,
  nested: NestedCalls,
): Promise<EventDraft[]> {
  if (turn.cancelRequested)
    return [...nested.calls.filter(({ result }) => !result), call].map((open) =>
      toolFinished(turn.id, open, { status: 'cancelled', text: 'It was cancelled.' }),
    );

  const next = replay(state, nested);
  if (!next.done) {
    const calls = next.value.map((asked, at) => ({ id: nestedId(call.id, nested.calls.length + at + 1), ...asked }));
    return [
      {
        type: 'program.waiting',
        turnId: turn.id,
        callId: call.id,
        seed: 0,
        now: world.clock.now().getTime(),
        delivered: [],
        calls,
        printed: '',
      },
    ];
  }
  const { text, error, report, files } = next.value;
  const unsaved = files && !(await world.archive.save(files)) ? '\n\nThose files could not be saved.' : '';
  return [
    toolFinished(turn.id, call, {
      status: error ? 'error' : 'ok',
      text: text + unsaved,
      structuredContent: { ...report, code: error },
    }),
  ];
}
