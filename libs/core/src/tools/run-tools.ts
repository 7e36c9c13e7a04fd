import type { EventDraft, Judged, Outcome, SeenFile, ToolResult } from '@muster/contracts';
import { aboutCall, toolFinished } from '../events.ts';
import type { TurnContext } from '../feature.ts';
import { admit } from '../gate/admit.ts';
import { eventsFrom } from '../hooks.ts';
import { noticeLostChanges, withheldAfterLoss } from '../lost-changes.ts';
import type { Plan } from '../move.ts';
import type { StepCall } from '../state.ts';
import { runAtMostOnce } from './at-most-once.ts';
import { executorFor, ON_RUNNER } from './executors.ts';
import { specOf, withFeatureTools } from './toolset.ts';

const PARALLEL_READS = 16;

interface CallPlan {
  events: readonly EventDraft[];
  /** A call that waits for a person has none, and nor has one that makes calls. */
  effect?: () => Promise<{ events: readonly EventDraft[]; outcome?: Outcome }>;
}

/** The next batch of a step's calls. */
export async function planToolCalls(given: TurnContext, calls: readonly StepCall[]): Promise<Plan> {
  const [first] = calls;
  // Muster's own calls use no tool that a feature adds, and may be what installs one.
  const context = first?.madeBy ? given : await withFeatureTools(given);
  if (first?.nested) {
    const { advance } = executorFor(context, first, undefined);
    if (!advance) throw new Error(`No feature can go on with the call of ${first.name}.`);
    return { events: await advance(context, first, first.nested) };
  }
  const batch = firstBatch(context, calls);
  const preparation = await eventsFrom(context, ({ prepare }) => prepare?.(context, batch));
  if (preparation.length) {
    releaseBeforeWait(context);
    return { events: preparation };
  }
  // Under a tight budget, the step's cost is stored before the next step asks for its hold.
  const isRepeatable = !context.budgets.areTight && batch.every((call) => leavesNoTrace(context, call));
  const all = await planEach(context, batch, isRepeatable);
  // Only now is it known whether the copy is still on the same runner.
  const loss = batch.some(({ runner }) => runner) ? [] : await noticeLostChanges(context, context.cancel);
  if (loss.length) return { events: [...loss, ...withheldAfterLoss(context.turn, calls)] };
  // A person is asked one thing at a time, once the calls before it have ended.
  const firstAsking = all.findIndex((plan) => !plan.effect);
  if (firstAsking === 0) return { events: all[0]?.events ?? [] };
  const plans = firstAsking < 0 ? all : all.slice(0, firstAsking);
  return {
    events: plans.flatMap((plan) => plan.events),
    isRepeatable,
    async effect() {
      const done = await Promise.all(plans.flatMap((plan) => plan.effect?.() ?? []));
      const outcomes = done.flatMap(({ outcome }) => outcome ?? []);
      return [
        ...done.flatMap(({ events }) => events),
        ...(await eventsFrom(context, ({ afterCalls }) => afterCalls?.(context, outcomes))),
      ];
    },
  };
}

/** A call's last event, and what hooks add after it. */
export async function endCall(
  context: TurnContext,
  call: StepCall,
  result: ToolResult,
  seen?: SeenFile[],
): Promise<EventDraft[]> {
  const finished = { ...toolFinished(context.turn.id, call, result), ...(seen?.length && { seen }) };
  return [finished, ...(await eventsFrom(context, ({ afterTool }) => afterTool?.(context, finished)))];
}

function releaseBeforeWait({ features }: TurnContext): void {
  for (const { beforeWait } of features) beforeWait?.();
}

/** A read of the workspace's files that has not begun. If a crash loses it with its events, nobody is the wiser. */
function leavesNoTrace(context: TurnContext, call: StepCall): boolean {
  const spec = specOf(context, call);
  if (call.runner || spec?.tier !== 'read' || !spec.repeatable || spec.url) return false;
  return executorFor(context, call, spec) === ON_RUNNER;
}

/** Reads go together. Anything else goes alone, so a read sees every change that was asked for before it. */
function firstBatch(context: TurnContext, calls: readonly StepCall[]): readonly StepCall[] {
  const isPlainRead = (call: StepCall): boolean => {
    const spec = specOf(context, call);
    return spec?.tier === 'read' && !spec.goesAlone && !executorFor(context, call, spec).goesAlone;
  };
  const firstOther = calls.slice(0, PARALLEL_READS).findIndex((call) => !isPlainRead(call));
  return calls.slice(0, firstOther < 0 ? PARALLEL_READS : Math.max(firstOther, 1));
}

/** The plans after one that asks are dropped and made again later, so a hook is kept from seeing those calls now. */
async function planEach(context: TurnContext, calls: readonly StepCall[], isUnlogged: boolean): Promise<CallPlan[]> {
  if (!context.features.some(({ beforeTool }) => beforeTool))
    return Promise.all(calls.map((call) => planCall(context, call, isUnlogged)));
  const plans: CallPlan[] = [];
  for (const call of calls)
    if (plans.every(({ effect }) => effect)) plans.push(await planCall(context, call, isUnlogged));
  return plans;
}

const performing =
  (
    context: TurnContext,
    call: StepCall,
    runner: string,
    judged: Judged,
    isUnlogged = false,
  ): NonNullable<CallPlan['effect']> =>
  async () => {
    const { events = [], ...outcome } = await runAtMostOnce(context, call, runner, judged, isUnlogged);
    if ('isParked' in outcome) return { events };
    const { result, processId, seen } = outcome;
    const process: EventDraft[] = processId
      ? [{ type: 'process.started', turnId: context.turn.id, callId: call.id, processId, runner }]
      : [];
    return { events: [...process, ...events, ...(await endCall(context, call, result, seen))], outcome };
  };

/** What needs no runner is given with the batch's other results, so that the log has them in the order of the calls. */
async function planCall(context: TurnContext, call: StepCall, isUnlogged: boolean): Promise<CallPlan> {
  const turnId = context.turn.id;
  if (call.runner && call.judged) return { events: [], effect: performing(context, call, call.runner, call.judged) };

  const admission = await admit(context, call);
  const { events } = admission;
  if (admission.kind === 'refuse') {
    const finished = { ...toolFinished(turnId, call, admission.result), ...admission.ruling };
    return { events: [], effect: async () => ({ events: [finished, ...events] }) };
  }
  if (admission.kind === 'ask') {
    if (call.parentId) releaseBeforeWait(context);
    return { events: [...events, admission.request] };
  }
  const runner = admission.kind === 'run' ? admission.runner : null;
  const started: EventDraft[] = [
    ...events,
    { type: 'tool.started', ...aboutCall(turnId, call), runner, ...admission.ruling },
  ];
  switch (admission.kind) {
    case 'begin':
      return { events: started };
    case 'done':
      return {
        events: [],
        effect: async () => ({ events: [...started, ...(await endCall(context, call, admission.result))] }),
      };
    case 'run':
      return {
        events: started,
        effect: performing(context, call, admission.runner, admission.ruling.judged, isUnlogged),
      };
  }
}
