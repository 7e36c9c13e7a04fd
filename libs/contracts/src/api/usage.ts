import { z } from 'zod';
import { Prices, Rates } from '../prices.ts';
import { Id, line, Time, Usage, Usd } from '../values.ts';
import { admins, PageQuery, pageOf, route, signedIn } from './route.ts';
import { CountedPageQuery } from './work.ts';

export const CallOutcome = z.enum(['ok', 'error', 'cancelled', 'unknown']);
export type CallOutcome = z.infer<typeof CallOutcome>;

const CallKind = z.enum(['chat', 'test', 'schedule', 'summary', 'embedding', 'extraction', 'side', 'external']);

export const ModelCall = z.object({
  id: Id,
  kind: CallKind,
  sessionId: Id.nullable().meta({ description: 'Null for a test of the connection' }),
  turnId: Id.nullable(),
  userId: Id,
  workspaceId: Id.nullable(),
  scheduleId: Id.nullable(),
  provider: z.string(),
  model: z.string(),
  outcome: CallOutcome,
  usage: Usage.nullable(),
  estimated: z.boolean(),
  rates: Rates.nullable(),
  costUsd: Usd.nullable(),
  repriced: z.boolean(),
  durationMs: z.int().nullable(),
  firstTokenMs: z.int().nullable(),
  startedAt: Time,
});
export type ModelCall = z.infer<typeof ModelCall>;

export const ListedModelCall = ModelCall.extend({
  canOpenSession: z.boolean().meta({ description: "False if its session is gone, or is not the caller's to see" }),
}).meta({ id: 'ModelCall' });
export type ListedModelCall = z.infer<typeof ListedModelCall>;

export const Day = z.iso
  .date('must be a date such as 2026-01-31')
  .refine((day) => day >= '1970', 'must not be before 1970');
export const Month = z.string().regex(/^[2-9]\d{3}-(0[1-9]|1[0-2])$/, 'must be a month such as 2026-01');

/** Days are those of the team's billing time zone, and both ends count. With none of the three, it is all time. */
export const UsageFilter = z.object({
  days: z.coerce.number().int().min(1).max(3660).optional().meta({ description: 'The last so many, with today' }),
  from: Day.optional(),
  to: Day.optional(),
  userId: Id.optional(),
  workspaceId: Id.optional(),
});
export type UsageFilter = z.infer<typeof UsageFilter>;

export const ModelCallQuery = PageQuery.extend({
  ...UsageFilter.shape,
  sessionId: Id.optional(),
  turnId: Id.optional(),
  scheduleId: Id.optional(),
  order: z.enum(['oldest', 'newest']).default('oldest'),
});
export type ModelCallQuery = z.infer<typeof ModelCallQuery>;

export const Totals = z
  .object({
    calls: z.int(),
    okCalls: z.int(),
    cancelledCalls: z.int(),
    unpricedCalls: z.int().meta({ description: 'Calls that costUsd leaves out' }),
    estimatedCalls: z.int(),
    usage: Usage,
    costUsd: Usd.nullable().meta({ description: 'Null if all that was spent is unpriced' }),
    successRate: z.number().nullable().meta({ description: 'Of the calls that nobody cancelled' }),
    cacheHitRate: z.number().nullable().meta({ description: 'Cache reads, of all input tokens' }),
    meanDurationMs: z.int().nullable(),
    meanFirstTokenMs: z.int().nullable(),
  })
  .meta({ id: 'Totals' });
export type Totals = z.infer<typeof Totals>;

export const Grouping = z.enum(['day', 'model', 'user', 'workspace', 'schedule']);
export type Grouping = z.infer<typeof Grouping>;

export const UsageGroup = Totals.extend({
  key: z
    .string()
    .nullable()
    .meta({ description: 'A day, `provider/model` or an id. Null gathers the calls that have none.' }),
  name: z.string().nullable(),
  share: z.number().meta({ description: 'Of the cost or, where nothing cost anything, of the calls' }),
  missesCache: z.literal(true).optional().meta({ description: 'A model that should get cache hits, and hardly does' }),
}).meta({ id: 'UsageGroup' });
export type UsageGroup = z.infer<typeof UsageGroup>;

export const TotalsQuery = CountedPageQuery.extend({ ...UsageFilter.shape, by: Grouping.default('day') });
export type TotalsQuery = z.infer<typeof TotalsQuery>;

export const UsageReport = pageOf(UsageGroup)
  .extend({ total: Totals, timeZone: z.string(), today: Day, from: Day.nullable(), to: Day.nullable() })
  .meta({ id: 'UsageReport' });
export type UsageReport = z.infer<typeof UsageReport>;

export const ToolTotals = z
  .object({
    tool: z.string(),
    calls: z.int(),
    okCalls: z.int(),
    deniedCalls: z.int(),
    askedCalls: z.int(),
    meanDurationMs: z.int().nullable(),
  })
  .meta({ id: 'ToolTotals' });
export type ToolTotals = z.infer<typeof ToolTotals>;

const Sums = z.object({
  calls: z.int(),
  unpricedCalls: z.int(),
  recordedUsd: Usd.nullable().meta({ description: 'At the prices of the time. Null as costUsd is.' }),
  adjustmentUsd: Usd.meta({ description: 'What repricings have added or, with a minus, taken off' }),
  costUsd: Usd.nullable().meta({ description: 'Null if all that was spent is unpriced' }),
});

export const Statement = z
  .object({
    month: Month,
    timeZone: z.string(),
    lines: z.array(Sums.extend({ label: z.string().nullable(), workspaces: z.array(z.string()) })),
    total: Sums,
    adjustments: z.array(
      z.object({
        repricingId: Id,
        model: z.string(),
        reason: z.string(),
        calls: z.int(),
        adjustmentUsd: Usd,
        createdAt: Time,
      }),
    ),
  })
  .meta({ id: 'Statement' });
export type Statement = z.infer<typeof Statement>;

export const Repricing = z
  .object({
    id: Id,
    model: z.string(),
    from: Day,
    to: Day,
    prices: Prices,
    reason: z.string(),
    warnings: z.array(z.string()),
    status: z.enum(['running', 'done']),
    changedCalls: z.int(),
    adjustmentUsd: Usd,
    createdBy: Id,
    createdAt: Time,
  })
  .meta({ id: 'Repricing' });
export type Repricing = z.infer<typeof Repricing>;

const reading = { method: 'GET', access: signedIn, status: 200 } as const;

export const usageRoutes = {
  listModelCalls: route({
    ...reading,
    path: '/v1/usage/model-calls',
    summary: "List settled model calls. Here and in all of usage, admins see everyone's, and others their own.",
    query: ModelCallQuery,
    response: pageOf(ListedModelCall),
  }),
  getUsage: route({
    ...reading,
    path: '/v1/usage/totals',
    summary: 'Total the model calls of a window: by day, newest first, or by something else, dearest first',
    query: TotalsQuery,
    response: UsageReport,
  }),
  getToolUsage: route({
    ...reading,
    path: '/v1/usage/tools',
    summary: 'Total the tool calls of a window, for the 1,000 most used tools',
    query: UsageFilter,
    response: pageOf(ToolTotals),
  }),
  exportUsage: route({
    ...reading,
    path: '/v1/usage/export',
    summary: 'Download the calls of a window, or one of its tables, as CSV',
    raw: 'download',
    query: UsageFilter.extend({ table: z.enum(['calls', 'tool', ...Grouping.options]).default('calls') }),
  }),
  getStatement: route({
    ...reading,
    path: '/v1/usage/statement',
    summary: "A month's cost by workspace label, with what repricings have changed",
    access: admins,
    query: z.object({ month: Month }),
    response: Statement,
  }),
  exportStatement: route({
    ...reading,
    path: '/v1/usage/statement/export',
    summary: "Download a month's statement as CSV",
    access: admins,
    raw: 'download',
    query: z.object({ month: Month }),
  }),
  createRepricing: route({
    method: 'POST',
    path: '/v1/usage/repricings',
    summary:
      "Price a model's calls of a period anew. The ledger does it in the background. Later calls are not affected.",
    access: admins,
    status: 202,
    creates: true,
    body: z
      .strictObject({
        model: line(400).regex(/^[^/]+\/.+$/, 'must be provider/model'),
        from: Day,
        to: Day,
        prices: Prices,
        reason: line(500),
      })
      .refine(({ from, to }) => from <= to, { path: ['to'], error: 'must not be before from' }),
    response: Repricing,
  }),
  listRepricings: route({
    ...reading,
    path: '/v1/usage/repricings',
    summary: 'List the repricings, newest first',
    access: admins,
    query: PageQuery,
    response: pageOf(Repricing),
  }),
};
