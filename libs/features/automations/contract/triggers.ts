import { line, members, PageQuery, pageOf, route, signedIn, Time } from '@muster/contracts';
import { z } from 'zod';
import { Run, runRoutes } from './runs.ts';
import {
  NewSchedule,
  onSchedule,
  RunMode,
  SavedSchedule,
  Schedule,
  ScheduleChanges,
  scheduleRoutes,
  TriggerKind,
} from './schedules.ts';
import { SlackFields, SlackSettings } from './slack.ts';

export const TRIGGER_LIMITS = {
  /** A model has to read all of it. */
  payloadBytes: 256 * 1024,
  eventIdChars: 200,
  /** Of one comment or description. */
  forgeTextChars: 30_000,
  failedChecksInARow: 3,
} as const;

export const Condition = z
  .strictObject({
    field: line(500).meta({ description: 'Such as `status` or `alerts[0].labels.severity`' }),
    op: z.enum(['is', 'is_not', 'contains']).default('is'),
    values: z
      .array(line(500))
      .min(1)
      .max(50)
      .meta({ description: 'Any of them. A number, `true` and `null` are written as text.' }),
  })
  .meta({ description: 'What must hold for a field of a JSON payload' });
export type Condition = z.infer<typeof Condition>;

const OP_WORDS: Record<Condition['op'], string> = { is: 'is', is_not: 'is not', contains: 'contains' };

export const describeCondition = ({ field, op, values }: Condition): string =>
  `${field} ${OP_WORDS[op]} ${values.map((value) => JSON.stringify(value)).join(' or ')}`;

const OP_SIGNS: Record<string, Condition['op']> = { '=': 'is', '==': 'is', '!=': 'is_not', '~': 'contains' };

/** Reads FIELD=A|B, FIELD!=A or FIELD~TEXT, as people type a condition. */
export function parseCondition(typed: string): Condition | undefined {
  const [, field, sign = '', values = ''] = /^([^=~!]+)(==?|!=|~)(.+)$/.exec(typed.trim()) ?? [];
  return Condition.safeParse({ field, op: OP_SIGNS[sign], values: values.split('|') }).data;
}

export const formatCondition = ({ field, op, values }: Condition): string =>
  `${field} ${Object.keys(OP_SIGNS).find((sign) => OP_SIGNS[sign] === op)} ${values.join(' | ')}`;

const Filter = z.array(Condition).max(20).meta({ description: 'A delivery runs only if all of these hold' });
const MaxQueued = z.int().min(1).max(1000).meta({ description: 'How many deliveries may wait. More are refused.' });

const MaxRunning = z.int().min(1).max(200).meta({
  description: 'How many runs may go at once. Those of one issue, pull request or thread always take turns.',
});

/** An event that is several of these counts as the first. */
export const ForgeEventName = z.enum(['mention', 'assigned', 'labeled', 'review', 'pull_request', 'check_failed']);
export type ForgeEventName = z.infer<typeof ForgeEventName>;

export const ForgeSettings = z.object({
  events: z.array(ForgeEventName).min(1).max(ForgeEventName.options.length),
  handle: z
    .string()
    .regex(/^\w([\w.-]{0,98}\w)?$/, 'must be a login, without the @')
    .meta({ description: "What people mention, or assign to. By default it is the login of the workspace's token." }),
  label: line(100).meta({ description: 'For the event `labeled`' }),
  pollSeconds: z
    .int()
    .min(1)
    .max(3600)
    .meta({ description: 'How often Muster asks the forge for what no webhook has told' }),
});
export type ForgeSettings = z.infer<typeof ForgeSettings>;

export const USUAL_FORGE_SETTINGS: Omit<ForgeSettings, 'handle'> = {
  events: ['mention', 'assigned', 'labeled'],
  label: 'muster',
  pollSeconds: 30,
};

/** One webhook's runs usually work on the same thing, and a team's mentions do not. */
export const usualMaxRunning = (kind: TriggerKind): number => (kind === 'webhook' ? 1 : 20);

/** In Slack, people are there to press a button. */
export const usualApprovalSeconds = (kind: TriggerKind): number | null => (kind === 'slack' ? 86_400 : null);

// It is not trimmed, since the sender signs with every character of it.
const Secret = z
  .string()
  .min(16, 'must have at least 16 characters')
  .max(256)
  .regex(/^[!-~]([ -~]*[!-~])?$/, 'must be printable ASCII, with no space at either end')
  .meta({ description: 'What the sender signs with. Without it, Muster makes one.' });

export const TriggerProblem = z.object({
  cause: z.enum(['secret_lost', 'paused', 'unreachable', 'wrong_signature', 'refused', 'run_failed']),
  detail: z.string(),
});
export type TriggerProblem = z.infer<typeof TriggerProblem>;

export const Trigger = Schedule.extend({
  url: z.string().meta({ description: 'Where deliveries are sent' }),
  filter: Filter,
  maxQueued: MaxQueued,
  maxRunning: MaxRunning,
  forge: ForgeSettings.nullable().meta({ description: 'For a trigger of a forge' }),
  slack: SlackSettings.nullable(),
  connectedAt: Time.nullable().meta({ description: 'When Muster last reached the forge or Slack' }),
  queued: z.int().meta({ description: 'The deliveries that wait for their run' }),
  state: z
    .enum(['waiting', 'working', 'paused', 'broken'])
    .meta({ description: '`waiting` until a signed delivery has come, or Muster has connected' }),
  problem: TriggerProblem.nullable().meta({ description: 'Why it is broken' }),
  lastSignedAt: Time.nullable().meta({ description: 'When a delivery with the right signature last came' }),
  wrongSignatures: z
    .int()
    .meta({ description: 'Requests with a wrong signature or none. Nothing else of them is kept.' }),
  lastWrongSignatureAt: Time.nullable(),
}).meta({
  id: 'Trigger',
  description: 'A schedule whose cause is an event. Its id is also its `scheduleId` in rules, budgets and usage.',
});
export type Trigger = z.infer<typeof Trigger>;

const SavedTrigger = Trigger.extend({
  deliverySecret: SavedSchedule.shape.deliverySecret,
  secret: z.string().optional().meta({ description: 'The secret that Muster made. Shown this once.' }),
});
export type SavedTrigger = z.infer<typeof SavedTrigger>;

const OF_TIMERS = { cron: true, timeZone: true, everySeconds: true, catchUp: true } as const;

export const NewTrigger = NewSchedule.omit(OF_TIMERS).extend({
  kind: TriggerKind,
  mode: RunMode.default('ask'),
  secret: Secret.optional(),
  filter: Filter.default([]),
  maxQueued: MaxQueued.default(100),
  maxRunning: MaxRunning.optional(),
  forge: ForgeSettings.partial().strict().optional(),
  slack: SlackFields.optional(),
  approvalSeconds: ScheduleChanges.shape.approvalSeconds.meta({
    description:
      'How long a call that would ask waits for an approver. With null it is refused. By default it is null, and a day for Slack.',
  }),
});
export type NewTrigger = z.infer<typeof NewTrigger>;

const TriggerChanges = ScheduleChanges.omit(OF_TIMERS).extend({
  mode: RunMode.optional(),
  filter: Filter.optional(),
  maxQueued: MaxQueued.optional(),
  maxRunning: MaxRunning.optional(),
  forge: NewTrigger.shape.forge,
  slack: NewTrigger.shape.slack,
});
export type TriggerChanges = z.infer<typeof TriggerChanges>;

export const Receipt = z
  .object({
    runId: Run.shape.id,
    status: Run.shape.status,
    isRepeat: z
      .boolean()
      .meta({ description: 'A delivery with this id had been taken already, so this one started nothing' }),
  })
  .meta({ id: 'Receipt' });
export type Receipt = z.infer<typeof Receipt>;

const one = { path: '/v1/triggers/{id}', response: Trigger } as const;

export const triggerRoutes = {
  createTrigger: route({
    method: 'POST',
    path: '/v1/triggers',
    summary: 'Have a prompt run unattended as the caller, once for each delivery',
    access: members,
    status: 201,
    creates: true,
    audited: true,
    body: NewTrigger,
    response: SavedTrigger,
  }),
  listTriggers: route({
    method: 'GET',
    path: '/v1/triggers',
    summary: 'List the triggers of the workspaces that the caller may see',
    access: signedIn,
    status: 200,
    query: PageQuery.extend({ workspaceId: Schedule.shape.workspaceId.optional() }),
    response: pageOf(Trigger),
  }),
  getTrigger: route({ ...scheduleRoutes.getSchedule, ...one, summary: 'Get a trigger, with its state' }),
  updateTrigger: route({
    ...scheduleRoutes.updateSchedule,
    ...one,
    summary: 'Change a trigger. Only its owner may.',
    body: TriggerChanges,
    response: SavedTrigger,
  }),
  replaceTriggerSecret: route({
    method: 'POST',
    path: '/v1/triggers/{id}/secret',
    creates: true,
    summary: "Replace a trigger's secret. The old one stops working at once.",
    access: onSchedule('manage'),
    status: 200,
    audited: true,
    body: z.strictObject({ secret: Secret.optional() }),
    response: SavedTrigger,
  }),
  addTriggerWebhook: route({
    ...one,
    method: 'POST',
    path: '/v1/triggers/{id}/webhook',
    summary:
      "Have the forge send its events to the trigger's URL, signed with its secret, so that none waits for a poll",
    access: onSchedule('manage'),
    status: 200,
    audited: true,
  }),
  pauseTrigger: route({
    ...scheduleRoutes.pauseSchedule,
    ...one,
    path: '/v1/triggers/{id}/pause',
    summary: 'Pause a trigger. New deliveries are refused, and those in its queue wait.',
  }),
  resumeTrigger: route({
    ...scheduleRoutes.resumeSchedule,
    ...one,
    path: '/v1/triggers/{id}/resume',
    summary: 'Have a paused trigger take deliveries again, and go on with its queue',
  }),
  deleteTrigger: route({
    ...scheduleRoutes.deleteSchedule,
    path: one.path,
    summary: 'Delete a trigger with its queue, history, rules and budgets, and stop its run',
  }),
  listTriggerRuns: route({
    ...runRoutes.listRuns,
    path: '/v1/triggers/{id}/runs',
    summary: "List a trigger's runs, one for each signed delivery, newest first",
  }),
  testTrigger: route({
    method: 'POST',
    path: '/v1/triggers/{id}/test',
    summary: 'Send a trigger a test delivery, which needs no signature and is otherwise treated like any other',
    access: onSchedule('manage'),
    status: 201,
    creates: true,
    audited: true,
    body: z.strictObject({
      payload: z
        .string()
        .max(TRIGGER_LIMITS.payloadBytes)
        .default('{"test": true}')
        .meta({ description: 'The body, as a sender would write it' }),
    }),
    response: Run,
  }),
  deliverToTrigger: route({
    method: 'POST',
    path: '/hooks/{id}',
    summary:
      "Deliver an event to a trigger. A webhook's has `X-Hub-Signature-256`, and an id in `X-GitHub-Delivery` or `Idempotency-Key`.",
    access: { kind: 'public', signed: true },
    status: 202,
    raw: 'upload',
    response: Receipt,
  }),
};
