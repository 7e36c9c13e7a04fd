import { z } from 'zod';
import { Rates } from '../prices.ts';
import { Id, Time, Usage, Usd } from '../values.ts';
import { PageQuery, pageOf, pageQuery, route, signedIn } from './route.ts';

export const CallOutcome = z.enum(['ok', 'error', 'cancelled', 'unknown']);
export type CallOutcome = z.infer<typeof CallOutcome>;

export const ModelCall = z
  .object({
    id: Id,
    sessionId: Id.nullable().meta({ description: 'Null for a test of the connection' }),
    turnId: Id.nullable(),
    userId: Id,
    workspaceId: Id.nullable(),
    provider: z.string(),
    model: z.string(),
    outcome: CallOutcome,
    usage: Usage.nullable(),
    estimated: z.boolean(),
    rates: Rates.nullable(),
    costUsd: Usd.nullable(),
    durationMs: z.int().nullable(),
    firstTokenMs: z.int().nullable(),
    startedAt: Time,
  })
  .meta({ id: 'ModelCall' });
export type ModelCall = z.infer<typeof ModelCall>;

const Day = z.iso.date('must be a date such as 2026-01-31').refine((day) => day >= '1970', 'must not be before 1970');

export const DailyUsage = z
  .object({
    day: Day.meta({ description: 'In UTC' }),
    calls: z.int(),
    unpricedCalls: z.int().meta({ description: 'Calls that costUsd leaves out' }),
    estimatedCalls: z.int(),
    usage: Usage,
    costUsd: Usd.nullable().meta({ description: 'Null if no call of the day was priced' }),
  })
  .meta({ id: 'DailyUsage' });
export type DailyUsage = z.infer<typeof DailyUsage>;

const whose = { userId: Id.optional(), workspaceId: Id.optional() };

export const ModelCallQuery = PageQuery.extend({ ...whose, sessionId: Id.optional(), turnId: Id.optional() });
export type ModelCallQuery = z.infer<typeof ModelCallQuery>;

export const DailyUsageQuery = pageQuery(Day).extend({ ...whose, from: Day.optional(), to: Day.optional() });
export type DailyUsageQuery = z.infer<typeof DailyUsageQuery>;

export const usageRoutes = {
  listModelCalls: route({
    method: 'GET',
    path: '/v1/usage/model-calls',
    summary: "List settled model calls, oldest first. Admins see everyone's, others their own.",
    access: signedIn,
    status: 200,
    query: ModelCallQuery,
    response: pageOf(ModelCall),
  }),
  listDailyUsage: route({
    method: 'GET',
    path: '/v1/usage/daily',
    summary: "Totals by day, newest first. Admins see everyone's, others their own.",
    access: signedIn,
    status: 200,
    query: DailyUsageQuery,
    response: pageOf(DailyUsage),
  }),
};
