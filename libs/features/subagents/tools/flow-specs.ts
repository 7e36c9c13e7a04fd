import { Check, FLOW_TOOLS, Id, spec, type ToolSpec, toolOutput } from '@muster/contracts';
import { z } from 'zod';
import { PlanShown, REDO_STEP, REVIEW_PLAN, RUN_AGENT, SHOW_PLAN } from '../contract/values.ts';

// No model is offered these. They are tools so that the gate, the audit and recovery treat them as any other call.

const OWN = { tier: 'read', repeatable: true } as const;
const saying = (text: string) => ({ kind: 'worker' as const, answer: () => toolOutput('ok', text) });

export const runAgentSpec = spec({
  name: RUN_AGENT,
  description: 'Gives a child session a task, and waits for its end.',
  ...OWN,
  place: { kind: 'store' },
  arguments: z.strictObject({
    title: z.string(),
    prompt: z.string(),
    role: z.string().optional(),
    model: z.string().optional(),
    read_only: z.boolean().optional(),
    session_id: Id.optional(),
    own_copy: z.boolean().optional(),
    checks: z.array(Check).optional(),
    reviews: z.boolean().optional(),
  }),
});

export const FLOW_SPECS: readonly ToolSpec[] = [
  ...Object.values(FLOW_TOOLS).map((name) =>
    spec({
      name,
      description: 'Drives child sessions.',
      ...OWN,
      place: { kind: 'flow' },
      arguments: z.looseObject({}),
    }),
  ),
  runAgentSpec,
  spec({
    name: SHOW_PLAN,
    description: 'Puts a plan in the log.',
    ...OWN,
    place: saying('The plan is made.'),
    arguments: PlanShown,
  }),
  spec({
    name: REVIEW_PLAN,
    description: 'Puts a plan to a person.',
    ...OWN,
    place: saying('The plan is agreed.'),
    confirm: () => 'Nothing has run yet. To have the plan changed, deny it with a note.',
    arguments: PlanShown,
  }),
  spec({
    name: REDO_STEP,
    description: 'Asks before a step with side effects is run again.',
    ...OWN,
    place: saying('It may be run again.'),
    confirm: ({ step }) => `“${step}” has already changed files or run commands, and would be run again.`,
    arguments: z.strictObject({ step: z.string(), why: z.string() }),
  }),
];
