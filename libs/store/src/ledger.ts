import type { DailyUsage, DailyUsageQuery, ModelCall, ModelCallQuery, Page } from '@muster/contracts';
import { type RawBuilder, sql } from 'kysely';
import type { Db } from './database.ts';
import { byId, FIRST_ID, toPage } from './paging.ts';

const SUMMED = [
  'calls',
  'unpriced_calls',
  'estimated_calls',
  'input',
  'cache_read',
  'cache_write',
  'output',
  'reasoning',
  'cost_usd',
];
const sums = sql.join(SUMMED.map((column) => sql`sum(${sql.id(column)}) as ${sql.id(column)}`));

/** A call in the shape of a row of daily_usage. */
const AS_DAILY = sql`
  (started_at at time zone 'UTC')::date as day, user_id, workspace_id, provider, model,
  1 as calls, (cost_usd is null)::int as unpriced_calls, estimated::int as estimated_calls,
  coalesce(input, 0) as input, coalesce(cache_read, 0) as cache_read, coalesce(cache_write, 0) as cache_write,
  coalesce(output, 0) as output, coalesce(reasoning, 0) as reasoning, coalesce(cost_usd, 0) as cost_usd`;

const USAGE = sql`json_build_object(
  'input', input, 'cacheRead', cache_read, 'cacheWrite', cache_write, 'output', output, 'reasoning', reasoning)`;

function matching(columns: Record<string, string | undefined>): RawBuilder<unknown> {
  const given = Object.entries(columns).filter(([, value]) => value !== undefined);
  return sql.join([sql`true`, ...given.map(([column, value]) => sql`${sql.id(column)} = ${value}`)], sql` and `);
}

export async function listModelCalls(db: Db, query: ModelCallQuery): Promise<Page<ModelCall>> {
  const { limit, cursor = FIRST_ID, userId, workspaceId, sessionId, turnId } = query;
  const { rows } = await sql<ModelCall>`
    select id, session_id, turn_id, user_id, workspace_id, provider, model, outcome,
      case when input is not null then ${USAGE} end as usage,
      estimated, rates, cost_usd, duration_ms, first_token_ms, started_at
    from model_calls
    where outcome is not null and id > ${cursor}
      and ${matching({ user_id: userId, workspace_id: workspaceId, session_id: sessionId, turn_id: turnId })}
    order by id limit ${limit + 1}`.execute(db);
  return toPage(rows, limit, byId);
}

/** Adds up to `limit` settled calls to the totals and marks them, in one statement, so each counts exactly once. */
export async function rollUp(db: Db, limit: number): Promise<number> {
  const added = SUMMED.map((column) => sql`${sql.id(column)} = d.${sql.id(column)} + excluded.${sql.id(column)}`);
  const { rows } = await sql<{ count: number }>`
    with due as materialized (
      select id from model_calls where not rolled_up and outcome is not null
      order by id limit ${limit} for no key update skip locked
    ), taken as (
      update model_calls set rolled_up = true where id in (select id from due) returning ${AS_DAILY}
    ), totals as (
      insert into daily_usage as d
      select day, user_id, workspace_id, provider, model, ${sums} from taken group by 1, 2, 3, 4, 5 order by 1, 2, 3, 4, 5
      on conflict (day, user_id, workspace_id, provider, model) do update set ${sql.join(added)}
    )
    select count(*) from taken`.execute(db);
  return rows[0]?.count ?? 0;
}

/** The totals plus the calls that are not in them yet, so the answer never lags. */
export async function listDailyUsage(db: Db, query: DailyUsageQuery): Promise<Page<DailyUsage>> {
  const { limit, cursor = 'infinity', from = '-infinity', to = 'infinity', userId, workspaceId } = query;
  const { rows } = await sql<DailyUsage>`
    with days as (
      select day, ${sums} from (
        select * from daily_usage
        union all
        select ${AS_DAILY} from model_calls where not rolled_up and outcome is not null
      ) parts
      where day < ${cursor} and day between ${from} and ${to}
        and ${matching({ user_id: userId, workspace_id: workspaceId })}
      group by day order by day desc limit ${limit + 1}
    )
    select day, calls::bigint, unpriced_calls::bigint, estimated_calls::bigint, ${USAGE} as usage,
      case when calls > unpriced_calls then trim_scale(cost_usd) end as cost_usd
    from days order by day desc`.execute(db);
  return toPage(rows, limit, (row) => row.day);
}
