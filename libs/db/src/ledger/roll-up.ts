import { DEFAULT_SETTINGS, Refusal } from '@muster/contracts';
import { type RawBuilder, sql } from 'kysely';
import { atomically, type Db } from '../database.ts';
import { asTotals, columnList, MODEL_ROLL_UP, ROLL_UPS, type RollUpSpec, ZONE } from './roll-up-specs.ts';

/** Whoever changes totals does so alone, and so sees every budget and the zone as they are. Turns never take this lock. */
export const changeTotals = <Result>(db: Db, change: (tx: Db) => Promise<Result>): Promise<Result> =>
  atomically(db, async (tx) => {
    await sql`select pg_advisory_xact_lock(hashtext('muster totals'))`.execute(tx);
    return change(tx);
  });

/** The parts of a statement that add the rows `taken` to all of their totals or, with a sign of -1, take them out. */
export function intoTotals(spec: RollUpSpec, sign: 1 | -1): RawBuilder<unknown> {
  const keys = Object.keys(spec.keys);
  const sums = Object.keys(spec.sums);
  const summed = columnList(sums, (name) => `sum(${name}) as ${name}`);
  const signed = columnList(sums, (name) => `${sign} * sum(${name})`);
  const totals = sql`
    days as (select day, ${columnList(keys)}, ${summed} from (select ${asTotals(spec)} from taken) r group by day, ${columnList(keys)}),
    added as (
      insert into ${sql.table(spec.totals)} as t (grain, day, ${columnList(keys)}, ${columnList(sums)})
      select 'day', day, ${columnList(keys)}, ${signed} from days group by day, ${columnList(keys)}
      union all select 'month', period_start('month', day), ${columnList(keys)}, ${signed} from days group by 2, ${columnList(keys)}
      union all select 'team', day, ${columnList(keys, () => 'null')}, ${signed} from days group by day
      on conflict (grain, day, ${columnList(keys)}) do update set ${columnList(sums, (name) => `${name} = t.${name} + excluded.${name}`)})`;
  if (spec !== MODEL_ROLL_UP) return totals;
  return sql`${totals}, budgeted as (
    insert into budget_totals as t
    select b.id, period_start(b.period, day), ${sql.lit(sign)} * coalesce(sum(cost_usd), 0), ${sql.lit(sign)} * count(*) filter (where cost_usd is null)
    from (select *, (started_at at time zone ${ZONE})::date as day from taken) c, lateral (
      select * from budgets where session_id is null union all select * from budgets where session_id = any(coalesce(c.root_id, c.session_id) || c.asked_by)) b
    where binds(row(b.*)::budgets, c.workspace_id, c.user_id, c.schedule_id, coalesce(c.root_id, c.session_id), c.asked_by) group by 1, 2
    on conflict (budget_id, period_start) do update
      set cost_usd = t.cost_usd + excluded.cost_usd, unpriced_calls = t.unpriced_calls + excluded.unpriced_calls)`;
}

const waiting = ({ rows }: RollUpSpec): RawBuilder<unknown> =>
  sql`from ${sql.table(rows)} where not rolled_up and outcome is not null`;

/** Adds up to `limit` ended calls of each kind to the totals and marks them, in one statement, so each counts exactly once. Returns whether there are more. */
export async function rollUp(db: Db, limit: number): Promise<boolean> {
  let hasMore = false;
  for (const spec of ROLL_UPS) {
    if (!(await sql`select ${waiting(spec)} limit 1`.execute(db)).rows.length) continue;
    const { rows } = await changeTotals(db, (tx) =>
      sql<{ count: number }>`
        with taken as (
          update ${sql.table(spec.rows)} set rolled_up = true
          where id = any(array(select id ${waiting(spec)} order by id limit ${limit} for no key update skip locked)) returning *
        ), ${intoTotals(spec, 1)} select count(*) from taken`.execute(tx),
    );
    hasMore ||= rows[0]?.count === limit;
  }
  return hasMore;
}

/** These are zones with summer time, but Postgres reads them as its abbreviations, which have none. */
const AMBIGUOUS_ZONE = /^[CEMW]ET$/i;

/** Postgres also takes "+08", and means eight hours west by it. So only names will do, as Postgres spells them. */
export async function knownTimeZone(db: Db, name: string): Promise<string> {
  if (AMBIGUOUS_ZONE.test(name))
    throw new Refusal(
      'invalid_request',
      `billingTimeZone: ${name} would have no summer time. Give a city's zone, such as Europe/Berlin.`,
    );
  const { rows } = await sql<{
    name: string;
  }>`select name from pg_timezone_names where lower(name) = lower(${name})`.execute(db);
  if (!rows[0])
    throw new Refusal(
      'invalid_request',
      `billingTimeZone: Postgres knows no zone named ${name}. Give one such as Asia/Shanghai.`,
    );
  return rows[0].name;
}

/** Makes all totals anew if the team has changed its time zone. Until that commits, readers have the old ones. */
export async function followTimeZone(db: Db): Promise<boolean> {
  const wanted = sql`(select coalesce(team->>'billingTimeZone', ${DEFAULT_SETTINGS.billingTimeZone}) from settings)`;
  if (!(await sql`select from ledger_state where time_zone <> ${wanted}`.execute(db)).rows.length) return false;
  return changeTotals(db, async (tx) => {
    if (
      !(
        await sql`update ledger_state set time_zone = ${wanted}, revision = revision + 1 where time_zone <> ${wanted}`.execute(
          tx,
        )
      ).numAffectedRows
    )
      return false;
    await rebuildTotals(tx);
    return true;
  });
}

async function rebuildTotals(tx: Db): Promise<void> {
  await sql`set local work_mem = '128MB'; delete from model_totals; delete from tool_totals; delete from budget_totals; delete from adjustment_totals`.execute(
    tx,
  );
  for (const spec of ROLL_UPS)
    await sql`with taken as not materialized (select * from ${sql.table(spec.rows)} where rolled_up), ${intoTotals(spec, 1)} select`.execute(
      tx,
    );
  await sql`with taken as (select * from adjustments) ${INTO_ADJUSTMENT_TOTALS}`.execute(tx);
}

export const INTO_ADJUSTMENT_TOTALS = sql`
  insert into adjustment_totals as t
  select repricing_id, period_start('month', (started_at at time zone ${ZONE})::date), workspace_id, count(*), sum(adjustment_usd)
  from taken group by 1, 2, 3
  on conflict (repricing_id, month, workspace_id) do update
    set calls = t.calls + excluded.calls, adjustment_usd = t.adjustment_usd + excluded.adjustment_usd`;
