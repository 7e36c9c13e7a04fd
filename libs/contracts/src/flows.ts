import { z } from 'zod';
import { ChangeSummary } from './changes.ts';
import { Check, CheckResult } from './checks.ts';
import { TurnError } from './problems.ts';
import { PullRequest } from './pull-requests.ts';
import { RoleName } from './roles.ts';
import { Id, ModelName, Usd } from './values.ts';

export const FLOW_LIMITS = {
  planSteps: 20,
  stepChecks: 10,
  stepsAtOnce: 4,
  /** Of one step, after its first try. */
  retries: 2,
  /** Of one check, while crashes hide its outcome. */
  checkTries: 5,
  rollbacks: 2,
  revisions: 3,
  stages: 10,
  goalChars: 100_000,
  /** Of what an agent said in one turn. */
  answerChars: 100_000,
} as const;

/** Muster makes these calls itself. No model is offered them. */
export const FLOW_TOOLS = {
  plan: 'run_plan',
  pipeline: 'run_pipeline',
  experiment: 'run_experiment',
  pull_request: 'run_pull_request',
} as const;
export const Review = z.strictObject({
  verdict: z.enum(['approve', 'reject']),
  comments: z.string().max(20_000).optional().meta({ description: 'What must be changed' }),
  send_back_to: z.string().max(200).optional().meta({ description: 'The role that must change it' }),
});
export type Review = z.infer<typeof Review>;

export const isFlowTool = (name: string): boolean => Object.values(FLOW_TOOLS).some((tool) => tool === name);

export const Experiment = z
  .strictObject({
    variants: z
      .array(z.strictObject({ role: RoleName.optional(), model: ModelName.optional() }))
      .min(1)
      .max(100)
      .meta({ description: "What is left out is the session's" }),
    repeats: z.int().min(1).max(3).default(1),
    parallel: z.boolean().default(true),
    checks: z.array(Check).max(FLOW_LIMITS.stepChecks).default([]),
    name: z
      .string()
      .regex(/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,39}$/u, 'must be up to 40 letters, digits and dashes')
      .optional()
      .meta({ description: 'The folder of its output' }),
  })
  .meta({ id: 'Experiment' });
export type Experiment = z.infer<typeof Experiment>;

export const Flow = z
  .discriminatedUnion('kind', [
    z.object({ kind: z.literal('plan'), review: z.boolean() }),
    z.object({ kind: z.literal('pipeline'), stages: z.array(z.object({ role: z.string(), reviews: z.boolean() })) }),
    z.object({ kind: z.literal('experiment'), ...Experiment.shape, name: z.string() }),
    z.object({ kind: z.literal('pull_request'), ...PullRequest.shape }),
  ])
  .meta({
    id: 'Flow',
    description: 'The calls that a turn makes by itself, such as to hand its work to child sessions',
  });
export type Flow = z.infer<typeof Flow>;
/** A turn of a child session. */
export const ChildTurn = z.object({ childId: Id, childTurnId: Id, title: z.string() });
export type ChildTurn = z.infer<typeof ChildTurn>;

export const ChildEnd = ChildTurn.extend({
  status: z.enum(['completed', 'failed', 'cancelled']),
  error: TurnError.optional(),
  isStep: z.boolean().meta({ description: 'A plan, a pipeline or an experiment began it' }),
  isCutShort: z.boolean().meta({ description: 'It ran out of steps or of room for its answer' }),
  said: z.array(z.string()).meta({ description: 'All its texts. The last is its answer.' }),
  hadEffects: z.boolean().meta({ description: 'It began a call that writes or runs something' }),
  changes: ChangeSummary.optional(),
  checks: z.array(CheckResult),
  review: Review.optional().meta({ description: 'Its last call of give_verdict' }),
  refused: z
    .array(z.string())
    .optional()
    .meta({ description: 'The first calls that it was refused and did not get done later' }),
  costUsd: Usd.nullable().meta({ description: "With its own children's. Null if a call had no price." }),
  durationMs: z.int(),
});
export type ChildEnd = z.infer<typeof ChildEnd>;

export const FromAgent = z.object({
  sessionId: Id,
  relation: z.enum(['parent', 'peer', 'self']),
  hops: z.int(),
  askedBy: z
    .array(Id)
    .optional()
    .meta({ description: 'The other root sessions, and the round, that asked for this work. Their budgets bind it.' }),
});
export type FromAgent = z.infer<typeof FromAgent>;

/** `/plan GOAL` asks for a plan to review, and `/pipeline ROLE,ROLE GOAL` for a pipeline. */
export function flowCommand(text: string): { text: string; plan?: { review: true }; pipeline?: string[] } | undefined {
  const [command, roles] =
    /^\s*\/(?:plan|pipeline(?:\s+((?:[^\s,，]+[,，]\s*){0,50}[^\s,，]+))?)(?:\s+|$)/i.exec(text) ?? [];
  if (!command) return undefined;
  const goal = text.slice(command.length);
  return /^\s*\/plan/i.test(command)
    ? { text: goal, plan: { review: true } }
    : { text: goal, pipeline: roles?.split(/[,，]/) ?? [] };
}
