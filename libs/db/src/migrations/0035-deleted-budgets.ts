import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- The lock waits for a deletion under way. A counter for a budget that has just gone would break its foreign key.
    create or replace function recount_budget(budget uuid) returns setof budget_standing language plpgsql as $$ begin
      perform from budgets where id = budget for key share;
      return query with standing as materialized (select * from budget_standing where id = budget), counted as (
        insert into budget_counters select id, spent_usd + held_usd, (select revision from ledger_state), now() from standing
        on conflict (budget_id) do update
          set used_usd = excluded.used_usd, revision = excluded.revision, counted_at = excluded.counted_at)
      select * from standing;
    end $$`.execute(db);
}
