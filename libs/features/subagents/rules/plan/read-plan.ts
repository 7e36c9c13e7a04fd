import { Check, describeIssues, FLOW_LIMITS, jsonIn } from '@muster/contracts';
import { z } from 'zod';
import { PlanStep } from '../../contract/values.ts';

export const PLAN_FORMAT = `Answer with the plan as one JSON object, in this form:
{"steps": [{"id": "a", "title": "a few words", "task": "all that its agent needs to know", "dependsOn": [], "readOnly": false, "checks": [{"kind": "exists", "path": "out/a.md"}]}]}
- Use the fewest steps that do, and ${FLOW_LIMITS.planSteps} at most. Each goes to an agent of its own, which sees the goal and what the steps in its dependsOn said.
- A step that only reads is readOnly. It cannot write or run commands, and such steps go at the same time.
- Give each other step checks that show it to be done. They are repeated after later steps, so they must hold until the end. There are: {"kind": "exists", "path"}, {"kind": "not_empty", "path"}, {"kind": "contains", "path", "text"}, {"kind": "json_field", "path", "field"} and {"kind": "command", "command"}, which must exit with 0 and change nothing. A check on a file passes only if the plan has written that file, so check any other with a command.`;

const StepId = z.union([z.string(), z.number()]).transform((id) => String(id).trim());
const Fields = z.record(z.string(), z.unknown());

/** A dependency that is misspelt would otherwise be taken for none. */
const SPELLINGS: Record<string, string> = {
  depends_on: 'dependsOn',
  dependencies: 'dependsOn',
  deps: 'dependsOn',
  after: 'dependsOn',
  needs: 'dependsOn',
  depends: 'dependsOn',
  requires: 'dependsOn',
  read_only: 'readOnly',
  readonly: 'readOnly',
  description: 'task',
  prompt: 'task',
  name: 'title',
  type: 'kind',
  completion_checks: 'checks',
};

const respelt = Fields.transform((fields) =>
  Object.fromEntries(
    Object.entries(fields)
      .filter(([, value]) => value !== null)
      .map(([name, value]) => [
        (Object.hasOwn(SPELLINGS, name) && !fields[SPELLINGS[name] ?? ''] && SPELLINGS[name]) || name,
        value,
      ]),
  ),
);

const WrittenCheck = respelt
  .transform(({ kind, path, text, field, command }): unknown =>
    JSON.parse(JSON.stringify({ kind, path, text, field, command })),
  )
  .pipe(Check);

const WrittenStep = respelt
  .pipe(
    z.object({
      id: StepId,
      title: z.string().optional(),
      task: z.string().optional(),
      dependsOn: z.array(StepId).default([]),
      readOnly: z.boolean().default(false),
      checks: z.array(WrittenCheck).default([]),
    }),
  )
  .transform(({ title, task = title, ...step }): unknown => ({
    ...step,
    task,
    title: (title ?? task)?.replace(/\s+/g, ' ').slice(0, 200).toWellFormed(),
  }))
  .pipe(PlanStep);

const WrittenPlan = z.object({ steps: z.array(WrittenStep).min(1).max(FLOW_LIMITS.planSteps) });
const HasSteps = z.union([
  z.looseObject({ steps: z.array(z.unknown()) }),
  z
    .array(z.looseObject({ id: z.unknown().refine(Boolean) }))
    .min(1)
    .transform((steps) => ({ steps })),
]);

/** Each of these waits for another of them, so following any leads round. */
function cycleAmong(stuck: readonly PlanStep[]): string {
  const path: string[] = [];
  let step = stuck[0];
  while (step && !path.includes(step.id)) {
    path.push(step.id);
    const { dependsOn } = step;
    step = stuck.find(({ id }) => dependsOn.includes(id));
  }
  return [...path.slice(path.indexOf(step?.id ?? '')), step?.id].join(' → ');
}

function inOrder(steps: readonly PlanStep[]): PlanStep[] | { problem: string } {
  const ids = steps.map(({ id }) => id);
  const twice = ids.find((id, at) => ids.indexOf(id) !== at);
  if (twice) return { problem: `Two steps have the id ${twice}.` };
  for (const { id, dependsOn } of steps) {
    const unknown = dependsOn.find((other) => !ids.includes(other));
    if (unknown !== undefined) return { problem: `Step ${id} depends on ${unknown}, which is no step.` };
  }
  const ordered: PlanStep[] = [];
  while (ordered.length < steps.length) {
    const left = steps.filter((step) => !ordered.includes(step));
    const ready = left.find(({ dependsOn }) => dependsOn.every((other) => ordered.some(({ id }) => id === other)));
    if (!ready) return { problem: `Its steps depend on each other in a cycle: ${cycleAmong(left)}.` };
    ordered.push(ready);
  }
  return ordered;
}

/** The steps in an order in which they can run. Of several plans in a reply, the last counts: models correct themselves. */
export function readPlan(reply: string): PlanStep[] | { problem: string } {
  const found = [...jsonIn(reply)]
    .flatMap((value) => HasSteps.safeParse(Fields.safeParse(value).data?.plan ?? value).data ?? [])
    .at(-1);
  if (!found) return { problem: 'The answer holds no whole JSON object with "steps".' };
  const { data, error } = WrittenPlan.safeParse(found);
  return data ? inOrder(data.steps) : { problem: `${describeIssues(error)}.` };
}
