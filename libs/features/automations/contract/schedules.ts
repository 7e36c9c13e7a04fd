import {
  Check,
  DEFAULT_MAX_STEPS,
  Forge,
  HttpUrl,
  Id,
  line,
  MaxSteps,
  Mode,
  ModelName,
  members,
  Name,
  PageQuery,
  pageOf,
  prose,
  Right,
  RoleName,
  route,
  signedIn,
  TIME_CHARS,
  Tier,
  Time,
  TimeZone,
  WebhookFormat,
} from '@muster/contracts';
import { z } from 'zod';
import { RunStatus } from './run-values.ts';

/** The tool whose approval makes a schedule. */
export const PROPOSE_SCHEDULE = 'propose_schedule';

const DAY_SECONDS = 86_400;

export const TIMING_FIELDS = {
  cron: z
    .string()
    .max(200)
    .meta({ description: 'Five fields, or one of @hourly, @daily, @weekly, @monthly and @yearly' }),
  timeZone: TimeZone,
  everySeconds: z
    .int()
    .min(10)
    .max(366 * DAY_SECONDS),
};
const TimingFields = z.strictObject(TIMING_FIELDS).partial();
export type TimingFields = z.infer<typeof TimingFields>;

export const Prompt = prose(100_000);
export const ToolNames = z.array(line(200)).max(1000);

const CatchUp = z
  .enum(['none', 'latest', 'all'])
  .meta({ description: 'Which missed runs are made up. `all` is the latest 20.' });
export type CatchUp = z.infer<typeof CatchUp>;

const DeliverWhen = z
  .enum(['always', 'failure'])
  .meta({ description: '`failure` is a run that failed or was blocked' });

const Description = z.object({ en: z.string(), zh: z.string() }).meta({ description: 'When it runs, in words' });
export type Description = z.infer<typeof Description>;

const SETTINGS = {
  model: ModelName.nullable().meta({ description: "Null follows its role's model, or else the workspace's default" }),
  role: RoleName.nullable().meta({ description: 'It narrows what runs may do, and adds its prompt' }),
  maxSteps: MaxSteps,
  catchUp: CatchUp,
  approvalSeconds: z
    .int()
    .min(1)
    .max(30 * DAY_SECONDS)
    .nullable()
    .meta({ description: 'How long a call that would ask waits for an approver. With null it is refused.' }),
  checks: z.array(Check).max(20),
};

const NewDelivery = z.strictObject({
  url: HttpUrl,
  format: WebhookFormat.default('json'),
  when: DeliverWhen.default('always'),
});
export type NewDelivery = z.infer<typeof NewDelivery>;

export const TriggerKind = z.enum(['webhook', ...Forge.options, 'slack']);
export type TriggerKind = z.infer<typeof TriggerKind>;

export const RunMode = Mode.extract(['ask', 'auto']).meta({
  description:
    'With `ask`, runs change and run only what a rule allows. With `auto`, they work as a session in that mode does.',
});
export type RunMode = z.infer<typeof RunMode>;

export const PauseCause = z.enum(['person', 'failures', 'no_rights']);
export type PauseCause = z.infer<typeof PauseCause>;

export const Schedule = z
  .object({
    id: Id,
    name: z.string(),
    kind: z
      .enum(['timer', ...TriggerKind.options])
      .meta({ description: 'With any other than `timer`, it is a trigger' }),
    workspaceId: Id,
    userId: Id.meta({ description: 'Its owner, as whom it runs' }),
    ownerName: z.string(),
    prompt: z.string(),
    tools: z.array(z.string()),
    cron: z.string().nullable(),
    timeZone: z.string().nullable(),
    everySeconds: z.int().nullable(),
    description: Description,
    mode: RunMode,
    ...SETTINGS,
    delivery: z.object({ host: z.string(), format: WebhookFormat, when: DeliverWhen }).nullable(),
    paused: z.boolean(),
    pausedFor: PauseCause.nullable(),
    nextTimes: z.array(Time).meta({ description: 'The next five. None while it is paused.' }),
    lastRun: z
      .object({ id: Id, dueAt: Time, status: RunStatus })
      .nullable()
      .meta({ description: 'The one that began last' }),
    runsToDecide: z.int().meta({ description: 'Missed runs that are offered to run or dismiss' }),
    right: Right.meta({
      description: "The caller's. `write` may run, pause and delete it, and `manage` also change it.",
    }),
    createdAt: Time,
  })
  .meta({ id: 'Schedule' });
export type Schedule = z.infer<typeof Schedule>;

/** Such a check needs no rule, and its command may write. */
export const hasCommandCheck = ({ checks }: Pick<Schedule, 'checks'>): boolean =>
  checks.some(({ kind }) => kind === 'command');

export const onlyReadsWithoutRules = (schedule: Pick<Schedule, 'mode' | 'approvalSeconds' | 'checks'>): boolean =>
  schedule.mode === 'ask' && !schedule.approvalSeconds && !hasCommandCheck(schedule);

export const SavedSchedule = Schedule.extend({
  deliverySecret: z
    .string()
    .optional()
    .meta({ description: 'Signs the deliveries to a new address. Shown this once.' }),
});
export type SavedSchedule = z.infer<typeof SavedSchedule>;

export const NewSchedule = TimingFields.extend({
  name: Name,
  workspaceId: Id,
  prompt: Prompt,
  tools: ToolNames.meta({ description: 'The only tools that its runs have. They cannot be changed later.' }),
  model: SETTINGS.model.default(null),
  role: SETTINGS.role.default(null),
  maxSteps: MaxSteps.default(DEFAULT_MAX_STEPS),
  catchUp: CatchUp.default('none'),
  approvalSeconds: SETTINGS.approvalSeconds.default(null),
  checks: SETTINGS.checks.default([]),
  delivery: NewDelivery.nullable().optional(),
  paused: z.boolean().default(false),
});
export type NewSchedule = z.infer<typeof NewSchedule>;

const fixed = (what: string) => z.never(`a schedule keeps its ${what}. Make another in its place.`);

export const ScheduleChanges = TimingFields.extend({
  name: Name,
  prompt: Prompt,
  ...SETTINGS,
  delivery: NewDelivery.partial({ url: true })
    .extend({ format: WebhookFormat.optional(), when: DeliverWhen.optional() })
    .nullable()
    .meta({ description: 'What is left out stays as it is' }),
  tools: fixed('tools'),
  workspaceId: fixed('workspace'),
}).partial();
export type ScheduleChanges = z.infer<typeof ScheduleChanges>;

export const SchedulerHealth = z
  .object({
    alive: z.boolean().meta({ description: 'A scheduler has been at work in the last 15 s' }),
    seenAt: Time.nullable(),
  })
  .meta({ id: 'SchedulerHealth' });
export type SchedulerHealth = z.infer<typeof SchedulerHealth>;

const one = { path: '/v1/schedules/{id}', status: 200, response: Schedule } as const;
export const onSchedule = <const Needed extends Right>(right: Needed) => ({ kind: 'schedule', right }) as const;

export const ScheduleTool = z
  .object({
    name: z.string(),
    tier: Tier,
    preset: z.boolean().meta({ description: 'An editor selects it when someone chooses its tier as a whole' }),
  })
  .meta({ id: 'ScheduleTool' });
export type ScheduleTool = z.infer<typeof ScheduleTool>;

export const scheduleRoutes = {
  createSchedule: route({
    method: 'POST',
    path: '/v1/schedules',
    summary: 'Have a prompt run unattended as the caller, by `cron` and `timeZone` or `everySeconds`',
    access: members,
    status: 201,
    creates: true,
    audited: true,
    body: NewSchedule,
    response: SavedSchedule,
  }),
  listSchedules: route({
    method: 'GET',
    path: '/v1/schedules',
    summary: 'List the schedules of the workspaces that the caller may see',
    access: signedIn,
    status: 200,
    query: PageQuery.extend({ workspaceId: Id.optional(), withTriggers: z.stringbool().default(false) }),
    response: pageOf(Schedule),
  }),
  listScheduleTools: route({
    method: 'GET',
    path: '/v1/schedules/tools',
    summary: 'List the built-in tools that a schedule can have, all on one page',
    access: signedIn,
    status: 200,
    query: PageQuery,
    response: pageOf(ScheduleTool),
  }),
  previewSchedule: route({
    method: 'POST',
    path: '/v1/schedules/preview',
    summary: 'Say when a schedule would run. Nothing is saved.',
    access: signedIn,
    scope: 'read',
    status: 200,
    body: TimingFields.extend({
      after: z.iso
        .datetime({ offset: true, error: 'must be a time such as 2027-01-31T09:00:00Z' })
        .max(TIME_CHARS)
        .refine((time) => time >= '1970' && time < '2500', 'must be between the years 1970 and 2500')
        .optional(),
      count: z.int().min(1).max(100).default(5),
    }),
    response: z.object({ times: z.array(Time), description: Description }),
  }),
  getSchedule: route({ ...one, method: 'GET', summary: 'Get a schedule', access: onSchedule('read') }),
  updateSchedule: route({
    ...one,
    method: 'PATCH',
    summary: 'Change a schedule. Only its owner may.',
    access: onSchedule('manage'),
    audited: true,
    body: ScheduleChanges,
    response: SavedSchedule,
  }),
  pauseSchedule: route({
    ...one,
    method: 'POST',
    path: '/v1/schedules/{id}/pause',
    summary: 'Pause a schedule. A run that is going goes on.',
    access: onSchedule('write'),
    audited: true,
  }),
  resumeSchedule: route({
    ...one,
    method: 'POST',
    path: '/v1/schedules/{id}/resume',
    summary: 'Have a paused schedule run again, from now on',
    access: onSchedule('write'),
    audited: true,
  }),
  deleteSchedule: route({
    method: 'DELETE',
    path: '/v1/schedules/{id}',
    summary:
      'Delete a schedule with its history, rules and budgets, and stop its run. Its sessions and its usage stay.',
    access: onSchedule('write'),
    status: 204,
    audited: true,
  }),
  getScheduler: route({
    method: 'GET',
    path: '/v1/scheduler',
    summary: 'Say whether schedules are being run',
    access: signedIn,
    status: 200,
    response: SchedulerHealth,
  }),
};
