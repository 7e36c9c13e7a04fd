import { type Kysely, sql } from 'kysely';

// A counter is a cache of a budget's standing that may be too high, but never too low. It changes only under the budget's lock.
const counters = sql`
  -- Raised by whatever changes the cost of ended calls, or the period that they fall in.
  alter table ledger_state add revision int not null default 0;

  create unlogged table budget_counters (
    budget_id uuid primary key references budgets on delete cascade,
    -- Spent and held.
    used_usd numeric not null,
    revision int not null,
    counted_at timestamptz not null
  ) with (fillfactor = 50);

  create function recount_budget(budget uuid) returns setof budget_standing language plpgsql as $$ begin
    return query with standing as materialized (select * from budget_standing where id = budget), counted as (
      insert into budget_counters select id, spent_usd + held_usd, (select revision from ledger_state), now() from standing
      on conflict (budget_id) do update
        set used_usd = excluded.used_usd, revision = excluded.revision, counted_at = excluded.counted_at)
    select * from standing;
  end $$;
`;

const holdsWithStarts = sql`
  -- A new call's hold, which must fit, or what a call has cost beyond its hold, which is seldom above zero.
  create type budget_change as (
    holder uuid, workspace_id uuid, user_id uuid, schedule_id uuid, session_id uuid, asked_by uuid[], usd numeric, must_fit boolean);

  -- For the statement that is about to make these changes in model_calls. It names the holders whose new calls a budget
  -- binds, and those for which one has no room. The statement must leave out all the changes of the latter.
  create function count_against_budgets(changes budget_change[], out budgeted uuid[], out refused uuid[])
  language plpgsql as $$
  declare
    b record;
    available numeric;
    ids uuid[] := '{}';
  begin
    budgeted := '{}';
    refused := '{}';
    for b in
      with c as materialized (select * from unnest(changes)), near as materialized (
        select budget from budgets budget
        where session_id is null and (user_id is null or user_id = any(array(select distinct user_id from c)))
          and (workspace_id is null or workspace_id = any(array(select distinct workspace_id from c)))
        union all
        select budget from budgets budget where session_id = any(array(select distinct unnest(session_id || asked_by) from c))
      )
      select id, sum(usd) as usd, sum(greatest(usd, 0)) as most_usd, array_agg(holder) filter (where must_fit) as holders
      from (
        select (budget).id, holder, sum(usd) as usd, bool_or(must_fit) as must_fit from near, c
        where binds(budget, c.workspace_id, c.user_id, c.schedule_id, c.session_id, c.asked_by) group by 1, 2
      ) each_holder group by id order by id
    loop
      perform pg_advisory_xact_lock(hashtextextended(b.id::text, 0));
      -- A call that began as the budget was made has passed no counter, so a count lasts no longer than the budget had.
      update budget_counters set used_usd = used_usd + b.usd from budgets
        where budget_id = b.id and id = b.id and revision = (select revision from ledger_state)
          and now() - counted_at < least(counted_at - created_at, interval '1 minute')
        returning limit_usd - used_usd + b.usd into available;
      if not found then
        select limit_usd - spent_usd - held_usd into available from recount_budget(b.id);
        update budget_counters set used_usd = used_usd + b.usd where budget_id = b.id;
      end if;
      ids := ids || b.id;
      budgeted := budgeted || b.holders;
      if b.most_usd > available then refused := refused || b.holders; end if;
    end loop;
    if cardinality(refused) > 0 then delete from budget_counters where budget_id = any(ids); end if;
  end $$;
`;

const holdsAhead = sql`
  create or replace function take_hold(wanted holds, decent numeric, least_usd numeric, out verdict text, out budget_id uuid, out usd numeric)
  language plpgsql as $$
  declare
    ids uuid[] := array(
      select id from budgets b where (session_id is null or session_id = any(wanted.session_id || wanted.asked_by))
        and binds(b, wanted.workspace_id, wanted.user_id, wanted.schedule_id, wanted.session_id, wanted.asked_by) order by id);
    s record;
  begin
    verdict := 'free';
    if cardinality(ids) = 0 then return; end if;
    perform pg_advisory_xact_lock(hashtextextended(id::text, 0)) from unnest(ids) id;
    delete from holds where holder = wanted.holder and epoch <= wanted.epoch;
    usd := wanted.usd;
    for s in select id, unpriced, greatest(limit_usd - spent_usd, 0) as unspent, held_usd from unnest(ids) one, recount_budget(one) loop
      if wanted.usd is null and s.unpriced = 'refuse' then
        verdict := 'unpriced'; budget_id := s.id; return;
      elsif coalesce(s.unspent < least_usd, s.unspent = 0) then
        verdict := 'spent'; budget_id := s.id; return;
      elsif greatest(s.unspent - s.held_usd, 0) < least(decent, s.unspent) and wanted.usd is not null then
        verdict := 'wait'; budget_id := s.id;
      end if;
      usd := least(usd, greatest(s.unspent - s.held_usd, 0));
    end loop;
    if verdict = 'wait' or wanted.usd is null or wanted.usd = 0 then return; end if;
    verdict := 'held';
    wanted.usd := usd;
    wanted.created_at := now();
    insert into holds select wanted.* on conflict do nothing;
    update budget_counters c set used_usd = used_usd + wanted.usd where c.budget_id = any(ids);
  end $$;
`;

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`${counters}${holdsWithStarts}${holdsAhead}`.execute(db);
}
