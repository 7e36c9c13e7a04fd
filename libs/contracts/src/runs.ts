import { z } from 'zod';
import { Check } from './checks.ts';
import { RuleMatch } from './gate-values.ts';
import { CallId, Id, Time } from './values.ts';

export const RunTerms = z
  .object({
    id: Id,
    scheduleId: Id,
    name: z.string().meta({ description: "The schedule's" }),
    dueAt: Time,
    isTriggered: z
      .literal(true)
      .optional()
      .meta({ description: 'The schedule is a trigger, and a delivery caused this run' }),
    isAsked: z
      .literal(true)
      .optional()
      .meta({ description: 'A person asked for this run on a forge or in Slack, and gets its answer there' }),
    approvalSeconds: z.int().nullable(),
    checks: z.array(Check),
    toolsOff: z
      .array(z.string())
      .optional()
      .meta({ description: "The schedule's tools that its workspace no longer enables" }),
  })
  .meta({ id: 'RunTerms', description: "What a schedule's turn works under, fixed when it is accepted" });
export type RunTerms = z.infer<typeof RunTerms>;

export const RefusedCall = z
  .object({
    callId: CallId,
    tool: z.string(),
    target: z.string().meta({ description: 'Its command, or its paths' }),
    reason: z.string(),
    rule: z
      .string()
      .optional()
      .meta({ description: "What decided, as in a verdict: `rule:ID` for one of people's rules" }),
    always: z.array(RuleMatch).meta({ description: 'The rules that would allow it. With none, no rule can.' }),
  })
  .meta({ id: 'RefusedCall' });
export type RefusedCall = z.infer<typeof RefusedCall>;

export const Artifact = z
  .object({
    name: z.string(),
    title: z.string(),
    bytes: z.int(),
    ref: z.string().meta({ description: "Among the session's saved files" }),
  })
  .meta({ id: 'Artifact' });
export type Artifact = z.infer<typeof Artifact>;
