import {
  type DraftOf,
  describeIssues,
  type Target,
  type Tier,
  type ToolResult,
  type ToolSpec,
  tierOf,
  toResult,
  type Verdict,
} from '@muster/contracts';
import { judge } from '@muster/policy';
import { answerOf, notAllowed, request } from './asking.ts';
import { runHooks } from './hooks.ts';
import type { Problem, World } from './ports.ts';
import type { ActiveTurn, StepCall } from './state.ts';

interface Allowed {
  tier: Tier;
  targets: Target[];
  verdict: Verdict;
}

export type Admission = { context: readonly DraftOf<'context.added'>[] } & (
  | ({ kind: 'run'; runner: string } & Allowed)
  /** It needed no runner, and has its result. */
  | ({ kind: 'done'; result: ToolResult } & Allowed)
  | { kind: 'ask'; request: DraftOf<'approval.requested'> }
  | { kind: 'refuse'; result: ToolResult; verdict?: Verdict | undefined }
);

const mistake = (text: string): Admission => ({ kind: 'refuse', result: { status: 'error', text }, context: [] });

const refusal = (verdict: Verdict, context: Admission['context'] = []): Admission => ({
  kind: 'refuse',
  result: { status: 'denied', text: `Refused. ${verdict.reason}` },
  verdict,
  context,
});

/** A call that cannot be repeated is given only to a runner that has just answered. */
async function findPlace(
  world: World,
  turn: ActiveTurn,
  call: StepCall,
  spec: ToolSpec,
  args: unknown,
  cancel: AbortSignal,
): Promise<{ runner: string; targets: Target[] } | Problem> {
  if (spec.place) return { runner: '', targets: [] };
  if (spec.findsTargets) return world.runners.findTargets(call, turn.id, cancel);
  const paths = spec.writes?.(args) ?? [];
  if (spec.repeatable && !paths.length) return { runner: await world.runners.locate(cancel), targets: [] };
  return world.runners.inspect(paths, cancel);
}

/** An approval holds for the paths that the person was shown. It settles a question, and never overrules a denial. */
function withApproval(verdict: Verdict, targets: Target[], { asked, decided }: StepCall): Verdict {
  const holds = decided?.decision === 'allow' && JSON.stringify(asked?.targets) === JSON.stringify(targets);
  return verdict.effect === 'ask' && holds
    ? { effect: 'allow', rule: `approval:${decided.approvalId}`, reason: 'A person allowed it.' }
    : verdict;
}

/** Decides whether a call may run. Whatever stops it becomes a result that the model can act on. */
export async function admit(world: World, turn: ActiveTurn, call: StepCall, cancel: AbortSignal): Promise<Admission> {
  const spec = world.tools.find((tool) => tool.name === call.name);
  if (!spec) {
    return mistake(`There is no tool named ${call.name}. The tools are: ${world.tools.map((t) => t.name).join(', ')}.`);
  }
  if (call.malformed) return mistake(`The arguments of ${call.name} ${call.malformed}. Send them as one JSON object.`);
  const { data: args, error } = spec.arguments.safeParse(call.arguments);
  if (error) return mistake(`Wrong arguments for ${call.name}. ${describeIssues(error)}`);
  const { asked, decided } = call;
  if (decided && decided.decision !== 'allow' && !asked?.question) {
    return { kind: 'refuse', result: notAllowed(decided), verdict: asked?.verdict, context: [] };
  }

  const place = await findPlace(world, turn, call, spec, args, cancel);
  if ('problem' in place) return mistake(place.problem);
  const [tier, { runner, targets }] = [tierOf(spec, args), place];
  if (tier !== 'read' && !(await world.mayAct(turn))) {
    return refusal({ effect: 'deny', rule: 'rights', reason: 'The sender may no longer work in this session.' });
  }
  const verdict = withApproval(judge({ tier, targets }, turn.mode), targets, call);
  if (verdict.effect === 'deny') return refusal(verdict);
  if (verdict.effect === 'ask')
    return { kind: 'ask', request: request(world, turn, call, { targets, verdict }), context: [] };
  const { events: context, deny } = await runHooks(world.hooks, 'before_tool', turn, call);
  if (deny) return refusal({ effect: 'deny', rule: 'hook', reason: deny }, context);

  const allowed = { tier, targets, verdict, context };
  switch (spec.place?.kind) {
    case undefined:
      return { kind: 'run', runner, ...allowed };
    case 'worker': {
      const output = spec.place.answer(args, { now: world.clock.now(), editorContext: turn.editorContext });
      return { kind: 'done', result: toResult(spec, output), ...allowed };
    }
    case 'person':
      if (asked?.question && decided) return { kind: 'done', result: answerOf(decided), ...allowed };
      return {
        kind: 'ask',
        request: request(world, turn, call, { targets, verdict, question: spec.place.question(args) }),
        context: [],
      };
  }
}
