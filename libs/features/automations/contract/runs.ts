import {
  Artifact,
  Delivery,
  Id,
  NOT_A_CURSOR,
  pageOf,
  pageQuery,
  Rule,
  route,
  TIME_CHARS,
  Time,
  Usd,
} from '@muster/contracts';
import { z } from 'zod';
import { RunCause, RunStatus, RunTrigger, Verdicts } from './run-values.ts';
import { onSchedule } from './schedules.ts';

export const Retry = z.object({
  status: z.enum(['pending', 'started', 'skipped']),
  at: Time.meta({ description: 'When it is due, began or was given up' }),
  reason: z.string().meta({ description: 'How the first try failed, or why there is no second' }),
});
export type Retry = z.infer<typeof Retry>;

export const Run = z
  .object({
    id: Id,
    scheduleId: Id,
    dueAt: Time.meta({ description: "For a trigger's run, when its delivery came" }),
    eventId: z
      .string()
      .nullable()
      .meta({ description: "For a trigger's run, the id that the sender gave its delivery" }),
    about: z
      .object({ text: z.string(), url: z.string().nullable() })
      .nullable()
      .meta({ description: 'What happened on the forge or in Slack' }),
    userId: Id.nullable().meta({ description: 'The person who asked for it, as whom it runs. Null is the owner.' }),
    trigger: RunTrigger,
    status: RunStatus,
    cause: RunCause.nullable().meta({ description: 'Why it is not done' }),
    reason: z.string().nullable().meta({ description: 'The same in words' }),
    latenessMs: z.int().meta({ description: 'From its due time until it began, or was found to be missed' }),
    startedAt: Time.nullable(),
    endedAt: Time.nullable(),
    sessionId: Id.nullable().meta({ description: 'Null if it never began, or its session has been deleted' }),
    turnId: Id.nullable(),
    waiting: z.boolean().meta({ description: 'For an approver' }),
    costUsd: Usd.nullable().meta({ description: 'So far, with its retry. Null if all that it spent is unpriced.' }),
    unpricedCalls: z.int(),
    verdicts: Verdicts.nullable().meta({ description: 'Once its turn has ended' }),
    artifacts: z.array(Artifact),
    retry: Retry.nullable(),
    backlog: z
      .enum(['offered', 'queued', 'dismissed'])
      .nullable()
      .meta({ description: 'Of a missed run: it is for a person to decide, is going to be made up, or was dismissed' }),
    delivery: Delivery.pick({ status: true, tries: true, problem: true }).nullable(),
    reply: Delivery.pick({ status: true, tries: true, problem: true })
      .nullable()
      .meta({ description: 'Its answer, as a comment on the forge or a message in Slack' }),
  })
  .meta({ id: 'Run' });
export type Run = z.infer<typeof Run>;

export const RunQuery = pageQuery(
  z.iso
    .datetime(NOT_A_CURSOR)
    .max(TIME_CHARS)
    .refine((time) => time >= '1970', NOT_A_CURSOR),
).extend({
  status: RunStatus.optional(),
  backlog: Run.shape.backlog.unwrap().optional(),
});
export type RunQuery = z.infer<typeof RunQuery>;

export const runRoutes = {
  listRuns: route({
    method: 'GET',
    path: '/v1/schedules/{id}/runs',
    summary: "List a schedule's runs, one for each due time, newest first",
    access: onSchedule('read'),
    status: 200,
    query: RunQuery,
    response: pageOf(Run),
  }),
  createRun: route({
    method: 'POST',
    path: '/v1/schedules/{id}/runs',
    summary: 'Run a schedule now, also a paused one. While a run is going, this one is skipped.',
    access: onSchedule('write'),
    status: 201,
    creates: true,
    audited: true,
    response: Run,
  }),
  getRun: route({
    method: 'GET',
    path: '/v1/schedules/{id}/runs/{runId}',
    summary: 'Get a run',
    access: onSchedule('read'),
    status: 200,
    response: Run,
  }),
  makeUpRun: route({
    method: 'POST',
    path: '/v1/schedules/{id}/runs/{runId}/start',
    summary: 'Make up a missed or skipped run: now, or after the one that is going. Any other is returned as it is.',
    access: onSchedule('write'),
    status: 200,
    audited: true,
    response: Run,
  }),
  dismissRun: route({
    method: 'POST',
    path: '/v1/schedules/{id}/runs/{runId}/dismiss',
    summary: 'Decide not to make up a missed run',
    access: onSchedule('write'),
    status: 200,
    audited: true,
    response: Run,
  }),
  allowRun: route({
    method: 'POST',
    path: '/v1/schedules/{id}/runs/{runId}/allow',
    summary: "Save the rules that allow this run's refused calls next time, as the schedule's",
    access: onSchedule('manage'),
    status: 200,
    audited: true,
    response: z.object({ rules: z.array(Rule) }),
  }),
};
