import type { DraftOf, EventDraft, ToolCall, ToolResult, ToolSpec } from '@muster/contracts';
import { admit } from './admit.ts';
import { toolFinished } from './drafts.ts';
import { runHooks } from './hooks.ts';
import type { Plan, StartedCall, World } from './ports.ts';
import { OUTCOME_UNKNOWN } from './prompts.ts';
import type { ActiveTurn, StepCall } from './state.ts';

const PARALLEL_READS = 16;
const MAX_REPEATS = 2;

const specOf = (world: World, call: ToolCall): ToolSpec | undefined =>
  world.tools.find((tool) => tool.name === call.name);

/** Reads go together. Anything else goes alone, so a read sees every change that was asked for before it. */
function firstBatch(world: World, calls: readonly StepCall[]): readonly StepCall[] {
  const firstOther = calls.findIndex((call) => specOf(world, call)?.tier !== 'read');
  return calls.slice(0, firstOther < 0 ? PARALLEL_READS : Math.min(Math.max(firstOther, 1), PARALLEL_READS));
}

export async function planToolCalls(
  world: World,
  turn: ActiveTurn,
  calls: readonly StepCall[],
  cancel: AbortSignal,
): Promise<Plan> {
  const plans = await Promise.all(firstBatch(world, calls).map((call) => planCall(world, turn, call, cancel)));
  return {
    events: plans.flatMap((plan) => plan.events),
    effect: async () => (await Promise.all(plans.map((plan) => plan.effect()))).flat(),
  };
}

async function planCall(world: World, turn: ActiveTurn, call: StepCall, cancel: AbortSignal): Promise<Required<Plan>> {
  const perform = async (started: StartedCall): Promise<EventDraft[]> => {
    const finished = toolFinished(turn.id, call, await runAtMostOnce(world, started, cancel));
    return [finished, ...(await runHooks(world.hooks, 'after_tool', turn, finished)).events];
  };
  if (call.runner) {
    const { runner, targets = [] } = call;
    return { events: [], effect: () => perform({ ...call, turnId: turn.id, runner, targets }) };
  }

  const admission = await admit(world, turn, call, cancel);
  if (admission.kind === 'refuse') {
    const { result, verdict, context } = admission;
    // Given with the batch's other results, so that the log has them in the order of the calls.
    return { events: [], effect: async () => [{ ...toolFinished(turn.id, call, result), verdict }, ...context] };
  }
  const { runner, targets, verdict, context } = admission;
  const started: DraftOf<'tool.started'> = {
    type: 'tool.started',
    turnId: turn.id,
    callId: call.id,
    name: call.name,
    parentId: null,
    runner,
    targets,
    verdict,
  };
  return { events: [...context, started], effect: () => perform({ ...call, turnId: turn.id, runner, targets }) };
}

/** Only the runner that the log names may run a call. If it died, a repeatable call moves and any other is unknown. */
async function runAtMostOnce(world: World, call: StartedCall, cancel: AbortSignal): Promise<ToolResult> {
  let result = await world.runners.run(call, cancel);
  for (let repeats = 0; result === 'lost' && specOf(world, call)?.repeatable && repeats < MAX_REPEATS; repeats++) {
    const runner = await world.runners.locate(cancel).catch((error) => {
      if (!cancel.aborted) throw error;
    });
    if (!runner) return { status: 'cancelled', text: 'Cancelled.' };
    result = await world.runners.run({ ...call, runner }, cancel);
  }
  return result === 'lost' ? { status: 'unknown', text: OUTCOME_UNKNOWN } : result;
}
