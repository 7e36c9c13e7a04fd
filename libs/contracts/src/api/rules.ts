import { z } from 'zod';
import { Effect, GateRule, Intent, Judged, RuleMatch, RuleSource, Verdict } from '../gate-values.ts';
import { Finding } from '../tool-values.ts';
import { CallId, Id, line, Mode, recordOf, Time } from '../values.ts';
import { members, PageQuery, pageOf, pageQuery, route, signedIn } from './route.ts';
import { UsageFilter } from './usage.ts';

export const Rule = GateRule.extend({
  workspaceId: Id.nullable().meta({ description: "Null for the team's, which hold everywhere and cannot be loosened" }),
  createdBy: Id,
  createdAt: Time,
}).meta({ id: 'Rule' });
export type Rule = z.infer<typeof Rule>;

export const CountedRule = Rule.extend({
  suspended: z.enum(['no_rights', 'second_approver']).nullable().meta({
    description:
      'Why a rule that allows does not count now: its author may no longer work there, or the workspace wants a second approver',
  }),
  uses: z.int().meta({ description: 'The calls whose verdict it gave' }),
  lastUsedAt: Time.nullable(),
}).meta({ id: 'CountedRule' });
export type CountedRule = z.infer<typeof CountedRule>;

export const NewRule = z.strictObject({
  workspaceId: Id.optional(),
  sessionId: Id.optional(),
  scheduleId: Id.optional().meta({ description: 'For its runs only. Its owner may add one.' }),
  team: z.boolean().optional().meta({ description: 'In place of a workspace: for the whole team. Admins only.' }),
  effect: Effect,
  ...RuleMatch.shape,
});
export type NewRule = z.infer<typeof NewRule>;

const ExplainBody = z.strictObject({
  workspaceId: Id.optional().meta({ description: 'Alone, it judges paths by their names' }),
  sessionId: Id.optional().meta({ description: "It judges by this session's files, mode and rules" }),
  scheduleId: Id.optional().meta({ description: "It judges as in this schedule's runs" }),
  mode: Mode.optional(),
  text: z
    .string()
    .max(20_000)
    .optional()
    .meta({ description: "The person's message, for what it would be taken to mean" }),
  tool: line(200),
  arguments: recordOf(z.unknown(), 1000),
});

export const Explanation = z
  .object({
    verdict: Verdict,
    steps: z.array(Verdict).meta({ description: 'A verdict for each part and each check. The strictest wins.' }),
    judged: Judged,
    intent: Intent,
    always: z.array(RuleMatch).meta({ description: 'The allow rules that "Always" would save' }),
  })
  .meta({ id: 'Explanation' });
export type Explanation = z.infer<typeof Explanation>;

export const ToolCallRow = z
  .object({
    id: CallId,
    workspaceId: Id,
    sessionId: Id,
    turnId: Id,
    userId: Id,
    tool: z.string(),
    judged: Judged,
    verdict: Verdict.meta({ description: "The gate's own, before anyone was asked" }),
    decision: z.enum(['allow', 'deny', 'expired', 'cancelled']).nullable(),
    decidedBy: Id.nullable(),
    outcome: z.string().nullable().meta({ description: "The result's status, once there is one" }),
    finding: Finding.nullable(),
    createdAt: Time,
    durationMs: z.int().nullable(),
  })
  .meta({ id: 'ToolCallRow' });
export type ToolCallRow = z.infer<typeof ToolCallRow>;

export const Replay = z
  .object({
    examined: z.int().meta({ description: 'The newest 10,000 at most' }),
    changed: z.int(),
    items: z
      .array(z.object({ call: ToolCallRow, before: Verdict, after: Verdict }))
      .meta({ description: 'The newest 100' }),
  })
  .meta({ id: 'Replay' });
export type Replay = z.infer<typeof Replay>;

export const ruleRoutes = {
  createRule: route({
    method: 'POST',
    path: '/v1/rules',
    summary: 'Add a rule to a workspace, a session, a schedule or the team. An allow rule needs the right to approve.',
    access: members,
    status: 201,
    creates: true,
    audited: true,
    body: NewRule,
    response: Rule,
  }),
  listRules: route({
    method: 'GET',
    path: '/v1/rules',
    summary: "List the rules that the caller may see. A workspace's include the team's.",
    access: signedIn,
    status: 200,
    query: PageQuery.extend({ workspaceId: Id.optional(), scheduleId: Id.optional(), source: RuleSource.optional() }),
    response: pageOf(CountedRule),
  }),
  deleteRule: route({
    method: 'DELETE',
    path: '/v1/rules/{ruleId}',
    summary: "Revoke a rule. Another person's needs an owner of the workspace, and the team's an admin.",
    access: members,
    status: 204,
    audited: true,
  }),
  forgetLearnedRules: route({
    method: 'DELETE',
    path: '/v1/workspaces/{id}/learned-rules',
    summary:
      "Revoke all of the caller's learned rules in a workspace or, for an owner, every rule that allows one person alone",
    access: { kind: 'workspace', right: 'write' },
    audited: true,
    status: 200,
    query: z.object({
      everyone: z.stringbool().default(false),
      saved: z
        .stringbool()
        .default(false)
        .meta({ description: 'Also the allow rules that the caller saved, as with Always, except those of schedules' }),
    }),
    response: z.object({ revoked: z.int() }),
  }),
  explainCall: route({
    method: 'POST',
    path: '/v1/rules/explain',
    summary: 'Say what the gate would decide about a call, and why. Nothing is run.',
    access: signedIn,
    scope: 'read',
    status: 200,
    body: ExplainBody,
    response: Explanation,
  }),
  replayRule: route({
    method: 'POST',
    path: '/v1/rules/replay',
    summary:
      "Show which of the last days' calls a proposed rule would decide otherwise than today's rules. Nothing is saved.",
    access: signedIn,
    scope: 'read',
    status: 200,
    body: NewRule.omit({ scheduleId: true }).extend({ days: z.int().min(1).max(366).default(7) }),
    response: Replay,
  }),
  listToolCalls: route({
    method: 'GET',
    path: '/v1/usage/tool-calls',
    summary:
      'The audit: each call that the gate judged, newest first, in the sessions that the caller may see. Admins also get the other calls, without commands, paths and reasons.',
    access: signedIn,
    status: 200,
    query: pageQuery(CallId).extend({
      ...UsageFilter.shape,
      sessionId: Id.optional(),
      effect: Effect.optional(),
    }),
    response: pageOf(ToolCallRow),
  }),
};
