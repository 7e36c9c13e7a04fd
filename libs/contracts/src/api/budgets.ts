import { z } from 'zod';
import { Id, Time, Usd, UsdLimit } from '../values.ts';
import { members, PageQuery, pageOf, route, signedIn } from './route.ts';

export const Period = z.enum(['day', 'month', 'total']);
export type Period = z.infer<typeof Period>;

const Unpriced = z.enum(['refuse', 'allow']).meta({ description: 'What becomes of a call whose cost cannot be known' });

export const WARNING_SHARE = 0.8;

export const Budget = z
  .object({
    id: Id,
    workspaceId: Id.nullable(),
    userId: Id.nullable(),
    scheduleId: Id.nullable(),
    sessionId: Id.nullable(),
    period: Period,
    limitUsd: Usd,
    unpriced: Unpriced,
    spentUsd: Usd.meta({ description: 'In the present period, also before the budget was made' }),
    heldUsd: Usd.meta({ description: 'The most that the calls under way can still cost' }),
    neededUsd: Usd.nullable().meta({
      description: 'What the largest call of the last 24 hours needed, for its input and a short answer',
    }),
    unpricedCalls: z.int().meta({ description: 'Calls that spentUsd leaves out' }),
    status: z
      .enum(['ok', 'warning', 'spent'])
      .meta({ description: 'A warning from 80% on, or when less than twice neededUsd is left' }),
    resetsAt: Time.nullable(),
    createdBy: Id,
    createdAt: Time,
  })
  .meta({ id: 'Budget', description: "It binds the calls that match all of its ids. With none, it is the team's." });
export type Budget = z.infer<typeof Budget>;

export type BudgetScope = Pick<Budget, 'workspaceId' | 'userId' | 'scheduleId' | 'sessionId'>;

export const budgetRoutes = {
  createBudget: route({
    method: 'POST',
    path: '/v1/budgets',
    summary:
      'Set a budget. Others than admins may for themselves, their sessions and schedules, and the workspaces that they own.',
    access: members,
    status: 201,
    creates: true,
    audited: true,
    body: z.strictObject({
      workspaceId: Id.optional(),
      userId: Id.optional(),
      scheduleId: Id.optional(),
      sessionId: Id.optional(),
      period: Period,
      limitUsd: UsdLimit,
      unpriced: Unpriced.default('refuse'),
    }),
    response: Budget,
  }),
  listBudgets: route({
    method: 'GET',
    path: '/v1/budgets',
    summary: 'List the budgets that can bind the caller or that they set; for an admin, all',
    access: signedIn,
    status: 200,
    query: PageQuery,
    response: pageOf(Budget),
  }),
  getBudget: route({
    method: 'GET',
    path: '/v1/budgets/{id}',
    summary: 'Get a budget',
    access: signedIn,
    status: 200,
    response: Budget,
  }),
  updateBudget: route({
    method: 'PATCH',
    path: '/v1/budgets/{id}',
    summary: 'Change a budget that the caller set. An admin may change any.',
    access: members,
    status: 200,
    audited: true,
    body: z.strictObject({ limitUsd: UsdLimit, unpriced: Unpriced }).partial(),
    response: Budget,
  }),
  deleteBudget: route({
    method: 'DELETE',
    path: '/v1/budgets/{id}',
    summary: 'Remove a budget that the caller set. An admin may remove any.',
    access: members,
    status: 204,
    audited: true,
  }),
};
