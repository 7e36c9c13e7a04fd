import { randomUUIDv7 } from 'node:crypto';
import {
  type Budget,
  type BudgetScope,
  type Page,
  type PageRequest,
  Refusal,
  type User,
  WARNING_SHARE,
} from '@muster/contracts';
import { sql } from 'kysely';
import type { Db } from '../database.ts';
import { byId, FIRST_ID, toPage } from '../paging.ts';
import { maySee } from '../sessions/sessions.ts';
import { NEEDED_USD } from './budget-needs.ts';
import { changeTotals } from './roll-up.ts';
import { ZONE } from './roll-up-specs.ts';

const MAX_BUDGETS = 2000;

const IS_MOSTLY_SPENT = sql`spent_usd >= limit_usd * ${sql.lit(WARNING_SHARE)}`;

// With room for less than two such calls, the one after the next may be refused.
const STATUS = sql<Budget['status']>`case when spent_usd >= limit_usd then 'spent'
  when ${IS_MOSTLY_SPENT} or limit_usd - spent_usd < 2 * ${NEEDED_USD} then 'warning' else 'ok' end`;

/** Such a budget is shown and changed with its session's following, and lasts only as long as its round. */
const OF_ROUND = sql<boolean>`(select of_round from budgets where id = budget_standing.id)`;

const standing = (db: Db) =>
  db
    .selectFrom('budgetStanding')
    .select(['id', 'workspaceId', 'userId', 'scheduleId', 'sessionId', 'period', 'limitUsd', 'unpriced'])
    .select(['spentUsd', 'heldUsd', 'unpricedCalls', STATUS.as('status'), 'resetsAt', 'createdBy', 'createdAt'])
    .select(NEEDED_USD.as('neededUsd'));

/** It starts from what the ledger already has for its period. */
export function createBudget(
  db: Db,
  fields: Partial<BudgetScope> & Pick<Budget, 'period' | 'limitUsd' | 'unpriced' | 'createdBy'>,
): Promise<Budget> {
  const id = randomUUIDv7();
  return changeTotals(db, async (tx) => {
    if (
      !fields.sessionId &&
      (await tx.selectFrom('budgets').select('id').where('sessionId', 'is', null).execute()).length >= MAX_BUDGETS
    )
      throw new Refusal('conflict', `There are ${MAX_BUDGETS} budgets beside those of sessions, which is the limit.`);
    await tx
      .insertInto('budgets')
      .values({ ...fields, id })
      .execute();
    const counted = fields.sessionId
      ? sql`select (started_at at time zone ${ZONE})::date as day, workspace_id, user_id, schedule_id, coalesce(root_id, session_id) as session_id, asked_by, coalesce(cost_usd, 0) as cost_usd,
          (cost_usd is null)::int as unpriced_calls from model_calls where (session_id = ${fields.sessionId} or root_id = ${fields.sessionId} or asked_by @> array[${fields.sessionId}::uuid]) and rolled_up`
      : sql`select *, null::uuid as session_id, null::uuid[] as asked_by from model_totals where grain = ${fields.period === 'day' ? 'day' : 'month'}`;
    await sql`
      insert into budget_totals select b.id, period_start(b.period, day), sum(cost_usd), sum(unpriced_calls)
      from budgets b, (${counted}) c where b.id = ${id} and binds(b, c.workspace_id, c.user_id, c.schedule_id, c.session_id, c.asked_by) group by 1, 2`.execute(
      tx,
    );
    return standing(tx).where('id', '=', id).executeTakeFirstOrThrow();
  });
}

function budgetsFor(db: Db, user: User) {
  const all = standing(db).where(OF_ROUND, '=', false);
  if (user.role === 'admin') return all;
  const memberships = db.selectFrom('memberships').select('workspaceId').where('userId', '=', user.id);
  return all
    .where((eb) => eb('workspaceId', 'is', null).or('workspaceId', 'in', memberships))
    .where((eb) => eb('userId', 'is', null).or('userId', '=', user.id).or('createdBy', '=', user.id))
    .where((eb) =>
      eb('scheduleId', 'is', null).or(
        'scheduleId',
        'in',
        sql<string>`(select id from schedules where workspace_id in ${memberships})`,
      ),
    )
    .where((eb) => eb('sessionId', 'is', null).or(maySee(db, user, 'session_id')));
}

export const findBudget = (db: Db, user: User, id: string): Promise<Budget | undefined> =>
  budgetsFor(db, user).where('id', '=', id).executeTakeFirst();

export async function listBudgets(
  db: Db,
  user: User,
  { limit, cursor = FIRST_ID }: PageRequest,
): Promise<Page<Budget>> {
  return toPage(
    await budgetsFor(db, user)
      .where('id', '>', cursor)
      .orderBy('id')
      .limit(limit + 1)
      .execute(),
    limit,
    byId,
  );
}

export async function updateBudget(
  db: Db,
  id: string,
  changes: Partial<Pick<Budget, 'limitUsd' | 'unpriced'>>,
): Promise<Budget> {
  await db
    .updateTable('budgets')
    .set({ ...changes, id })
    .where('id', '=', id)
    .execute();
  return standing(db).where('id', '=', id).executeTakeFirstOrThrow();
}

export async function deleteBudget(db: Db, id: string): Promise<void> {
  await db.deleteFrom('budgets').where('id', '=', id).execute();
}

/** With the names of what it binds, for telling people. */
export type NamedBudget = Budget & { periodStart: string; ofRound: boolean } & Record<
    'workspaceName' | 'userName' | 'scheduleName',
    string | null
  >;

const namedBudgets = (db: Db) =>
  standing(db).select([
    'periodStart',
    OF_ROUND.as('ofRound'),
    sql<string | null>`(select name from workspaces where id = workspace_id)`.as('workspaceName'),
    sql<string | null>`(select name from users where id = user_id)`.as('userName'),
    sql<string | null>`(select name from schedules where id = schedule_id)`.as('scheduleName'),
  ]);

export const findNamedBudget = (db: Db, id: string): Promise<NamedBudget | undefined> =>
  namedBudgets(db).where('id', '=', id).executeTakeFirst();

/** Those that have not been told of for this period and limit. That calls may soon not fit is no news once one has not. */
export const budgetsToWarnOf = (db: Db): Promise<NamedBudget[]> =>
  namedBudgets(db)
    .where(
      sql<boolean>`spent_usd > 0 and ${STATUS} <> 'ok' and warned is distinct from concat_ws(' ', period_start, limit_usd)`,
    )
    .where(
      sql<boolean>`(${IS_MOSTLY_SPENT} or not exists (
        select from notifications where key = concat_ws(' ', 'budget.exceeded', budget_standing.id, period_start, limit_usd)))`,
    )
    .execute();

export async function noteWarned(db: Db, { id, periodStart, limitUsd }: NamedBudget): Promise<void> {
  await db
    .updateTable('budgets')
    .set({ warned: `${periodStart} ${limitUsd}` })
    .where('id', '=', id)
    .execute();
}
