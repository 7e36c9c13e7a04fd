import type { ToolSpec } from '@muster/contracts';
import { type Policy, policyFor } from '@muster/policy';
import type { World } from './ports.ts';
import type { ActiveTurn, StepCall } from './state.ts';

type Call = Partial<Pick<StepCall, 'name' | 'madeBy' | 'execution'>>;

export const specsFor = (world: World, { madeBy, execution }: Call): readonly ToolSpec[] =>
  madeBy || execution ? world.ownTools : world.tools;

/**
 * A person's check is judged as if they had run it in mode auto: it needs no rule, and slips past none.
 * A plan's was written by a model, and is judged as its other calls are. No list of tools names Muster's own.
 */
export async function policyOf(
  world: World,
  turn: ActiveTurn,
  { name, madeBy }: Call,
  afresh = false,
): Promise<Policy> {
  const isPersons = madeBy === 'checks';
  const policy = policyFor(await world.policy(afresh), {
    ...turn,
    sessionId: world.sessionId,
    ...(isPersons && { mode: 'auto', role: undefined }),
    schedule: turn.run && { id: turn.run.scheduleId, tools: isPersons ? null : turn.tools },
  });
  const isOwn = madeBy && !world.tools.some((spec) => spec.name === name);
  return isOwn ? { ...policy, tools: null, listed: undefined, role: undefined } : policy;
}
