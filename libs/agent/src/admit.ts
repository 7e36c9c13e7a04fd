import {
  type DraftOf,
  describeIssues,
  type Target,
  type ToolCall,
  type ToolResult,
  type Verdict,
} from '@muster/contracts';
import { judge } from '@muster/policy';
import { runHooks } from './hooks.ts';
import type { World } from './ports.ts';
import type { ActiveTurn } from './state.ts';

export type Admission = { context: readonly DraftOf<'context.added'>[] } & (
  | { kind: 'run'; runner: string; targets: Target[]; verdict: Verdict }
  | { kind: 'refuse'; result: ToolResult; verdict?: Verdict }
);

const NO_APPROVALS = 'This server cannot ask for approval, so the person would have to set the mode to auto.';

const mistake = (text: string): Admission => ({ kind: 'refuse', result: { status: 'error', text }, context: [] });

function refusal(verdict: Verdict, context: Admission['context'] = []): Admission {
  const text = ['Refused.', verdict.reason, ...(verdict.effect === 'ask' ? [NO_APPROVALS] : [])].join(' ');
  return { kind: 'refuse', result: { status: 'denied', text }, verdict, context };
}

/** Decides whether a call may run. Whatever stops it becomes a result that the model can act on. */
export async function admit(world: World, turn: ActiveTurn, call: ToolCall, cancel: AbortSignal): Promise<Admission> {
  const spec = world.tools.find((tool) => tool.name === call.name);
  if (!spec) {
    return mistake(`There is no tool named ${call.name}. The tools are: ${world.tools.map((t) => t.name).join(', ')}.`);
  }
  if (call.malformed) return mistake(`The arguments of ${call.name} ${call.malformed}. Send them as one JSON object.`);
  const parsed = spec.arguments.safeParse(call.arguments);
  if (!parsed.success) return mistake(`Wrong arguments for ${call.name}. ${describeIssues(parsed.error)}`);

  // A call that cannot be repeated is given only to a runner that has just answered.
  const paths = spec.writes?.(parsed.data) ?? [];
  const place =
    spec.repeatable && !paths.length
      ? { runner: await world.runners.locate(cancel), targets: [] }
      : await world.runners.inspect(paths, cancel);
  if ('problem' in place) return mistake(place.problem);

  if (spec.tier !== 'read' && !(await world.mayAct(turn))) {
    return refusal({ effect: 'deny', rule: 'rights', reason: 'The sender may no longer work in this session.' });
  }
  const verdict = judge({ tier: spec.tier, targets: place.targets }, turn.mode);
  if (verdict.effect !== 'allow') return refusal(verdict);
  const { events: context, deny } = await runHooks(world.hooks, 'before_tool', turn, call);
  if (deny) return refusal({ effect: 'deny', rule: 'hook', reason: deny }, context);
  return { kind: 'run', ...place, verdict, context };
}
