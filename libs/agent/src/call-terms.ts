import type { ToolSpec } from '@muster/contracts';
import { type Policy, policyFor } from '@muster/policy';
import { CHECK_FILE } from './checks.ts';
import type { World } from './ports.ts';
import type { ActiveTurn, StepCall } from './state.ts';

export const specsFor = (world: World, { isCheck }: StepCall): readonly ToolSpec[] =>
  isCheck ? world.checkTools : world.tools;

/** A check is judged as if its author had run it in mode auto: it needs no rule, and slips past none. */
export async function policyOf(
  world: World,
  turn: ActiveTurn,
  { isCheck }: Pick<StepCall, 'isCheck'>,
  afresh = false,
): Promise<Policy> {
  const policy = policyFor(await world.policy(afresh), {
    ...turn,
    sessionId: world.sessionId,
    mode: isCheck ? 'auto' : turn.mode,
    schedule: turn.run && { id: turn.run.scheduleId, tools: isCheck ? null : turn.tools },
  });
  return isCheck && policy.tools ? { ...policy, tools: [...policy.tools, CHECK_FILE] } : policy;
}
