import { Check, FLOW_LIMITS, type Flow, Id, line, prose, Usd } from '@muster/contracts';
import { z } from 'zod';

export const AGENT_LIMITS = {
  /** Children, and theirs. A step of a plan or a pipeline is a child too. */
  depth: 2,
  /** Under one root session. */
  atOnce: 8,
  perTurn: 20,
  /** How often a request may pass from peer to peer. */
  hops: 3,
  waitSeconds: 86_400,
} as const;

export const RUN_AGENT = 'run_agent';
export const SHOW_PLAN = 'show_plan';
export const REVIEW_PLAN = 'review_plan';
export const REDO_STEP = 'redo_step';

/** Only the turn of a stage that reviews has it, whatever lists of tools say. */
export const GIVE_VERDICT = 'give_verdict';

export const PlanStep = z.object({
  id: line(40),
  title: line(200),
  task: prose(10_000),
  dependsOn: z.array(z.string()),
  readOnly: z.boolean(),
  checks: z.array(Check).max(FLOW_LIMITS.stepChecks),
});
export type PlanStep = z.infer<typeof PlanStep>;

export const PlanShown = z.object({ steps: z.array(PlanStep) });

export type FlowOf<Kind> = Extract<Flow, { kind: Kind }>;

export const ExperimentRun = z.object({
  variant: z.string(),
  repeat: z.int(),
  sessionId: Id.nullable(),
  status: z.string(),
  checksPassed: z.int(),
  costUsd: Usd.nullable(),
  durationMs: z.int().nullable(),
  output: z.string(),
});
export type ExperimentRun = z.infer<typeof ExperimentRun>;
