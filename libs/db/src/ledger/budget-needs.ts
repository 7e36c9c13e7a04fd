import type { BudgetScope } from '@muster/contracts';
import { sql } from 'kysely';
import type { Db } from '../database.ts';

/** The least that a call needs of its budgets. A long conversation can need much of one, and is stopped that much sooner. */
export interface CallNeed extends BudgetScope {
  usd: string;
}

const IS_RECENT = sql`needed_at > now() - interval '24 hours'`;

/** For a row of budget_standing. */
export const NEEDED_USD = sql<string | null>`(
  select needed_usd from budgets where id = budget_standing.id and ${IS_RECENT})`;

/** Each budget keeps the largest. A locked one is skipped, so that two workers cannot deadlock. */
export async function recordCallNeeds(db: Db, needs: readonly CallNeed[]): Promise<void> {
  await sql`
    with needs as (
      select n.*, (select coalesce(ancestors[1], id) from sessions where id = n."sessionId") as root_id
      from json_to_recordset(${JSON.stringify(needs)})
        as n("workspaceId" uuid, "userId" uuid, "scheduleId" uuid, "sessionId" uuid, usd numeric)
    ), largest as (
      select b.id, max(n.usd) as usd from needs n, lateral (
        select id from budgets b where (session_id is null or session_id = n.root_id)
          and binds(b, n."workspaceId", n."userId", n."scheduleId", n.root_id, null)) b
      group by b.id
    ), due as (
      select l.* from largest l join budgets b using (id)
      where (l.usd <= b.needed_usd and ${IS_RECENT}) is not true for no key update of b skip locked
    )
    update budgets set needed_usd = due.usd, needed_at = now() from due where budgets.id = due.id`.execute(db);
}
