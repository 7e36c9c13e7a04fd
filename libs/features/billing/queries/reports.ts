import {
  type Grouping,
  LIMITS,
  type Page,
  type ToolTotals,
  type TotalsQuery,
  type UsageFilter,
  type UsageGroup,
  type UsageReport,
} from '@muster/contracts';
import type { Db } from '@muster/db';
import { asTotals, columnList, MODEL_ROLL_UP, matching, type RollUpSpec, TOOL_ROLL_UP, USAGE } from '@muster/db';
import { type RawBuilder, sql } from 'kysely';
import { type Window, windowOf } from './window.ts';

/**
 * The fewest totals that cover a window, and the rows that are not in them yet, so that no answer lags.
 * Whole months come from their own totals, unless the answer is by day.
 */
export function partsOf(
  spec: RollUpSpec,
  window: Pick<Window, 'from' | 'to'>,
  { userId, workspaceId }: UsageFilter,
  byDay: boolean,
): RawBuilder<unknown> {
  const from = sql`${window.from ?? '1970-01-01'}::date`;
  const to = sql`${window.to ?? '9999-12-31'}::date`;
  const whose = matching({ user_id: userId, workspace_id: workspaceId });
  const columns = columnList(['day', ...Object.keys({ ...spec.keys, ...spec.sums })]);
  const totals = (grain: string, first: RawBuilder<unknown>, last: RawBuilder<unknown>): RawBuilder<unknown> =>
    sql`select ${columns} from ${sql.table(spec.totals)} where grain = ${grain} and day between ${first} and ${last} and ${whose}`;

  const firstWhole = sql`period_start('month', period_start('month', ${from} - 1) + 31)`;
  const afterWhole = sql`greatest(period_start('month', ${to} + 1), ${firstWhole})`;
  const rolledUp = byDay
    ? [totals(userId || workspaceId ? 'day' : 'team', from, to)]
    : [
        totals('day', from, sql`least(${firstWhole} - 1, ${to})`),
        totals('month', firstWhole, sql`${afterWhole} - 1`),
        totals('day', afterWhole, to),
      ];
  const rest = sql`select ${columns} from (select ${asTotals(spec)} from ${sql.table(spec.rows)} where not rolled_up and outcome is not null) r
    where day between ${from} and ${to} and ${whose}`;
  return sql`(${sql.join([...rolledUp, rest], sql` union all `)}) parts`;
}

const KEYS: Record<Grouping, string> = {
  day: 'day',
  model: 'model',
  user: 'user_id',
  workspace: 'workspace_id',
  schedule: 'schedule_id',
};
const NAMES: Partial<Record<Grouping, RawBuilder<unknown>>> = {
  user: sql`(select name from users where id = key)`,
  workspace: sql`(select name from billed_workspaces where id = key)`,
  schedule: sql`(select name from schedules where id = key)`,
};

const ratio = (part: string, whole: string): RawBuilder<unknown> => sql.raw(`(${part})::float8 / nullif(${whole}, 0)`);

const FIGURES = sql`
  calls::bigint, ok_calls::bigint, cancelled_calls::bigint, unpriced_calls::bigint, estimated_calls::bigint, ${USAGE} as usage,
  case when unpriced_calls = 0 or cost_usd > 0 then trim_scale(cost_usd) end as cost_usd,
  ${ratio('ok_calls', 'calls - cancelled_calls')} as success_rate,
  ${ratio('cache_read', 'input + cache_read + cache_write')} as cache_hit_rate,
  round(${ratio('duration_ms', 'timed_calls')})::bigint as mean_duration_ms,
  round(${ratio('first_token_ms', 'begun_calls')})::bigint as mean_first_token_ms`;

export async function usageReport(db: Db, query: TotalsQuery): Promise<UsageReport> {
  const { by, limit, cursor = 0 } = query;
  const window = await windowOf(db, query);
  const sums = columnList(Object.keys(MODEL_ROLL_UP.sums), (name) => `coalesce(sum(${name}), 0) as ${name}`);
  // One statement, so that the groups add up to the total.
  const { rows } = await sql<UsageGroup>`
    with groups as (
      select ${sql.ref(KEYS[by])} as key, ${sums} from ${partsOf(MODEL_ROLL_UP, window, query, by === 'day')} group by 1 having sum(calls) > 0
    ), total as (select ${sums} from groups), page as (
      select *, row_number() over (order by ${by === 'day' ? sql`key desc` : sql`cost_usd desc, calls desc, key`}) as place,
        coalesce(cost_usd / nullif((select cost_usd from total), 0), calls / (select calls from total))::float8 as share
      from groups order by place limit ${limit + 1} offset ${cursor}
    )
    select 0::bigint as place, null as key, null as name, 1 as share, ${FIGURES} from total
    union all select place, key::text, ${NAMES[by] ?? sql`key::text`}, share, ${FIGURES} from page order by 1`.execute(
    db,
  );
  const [total, ...groups] = rows;
  if (!total) throw new Error('A sum gave no row.');
  return {
    ...window,
    total,
    items: groups.slice(0, limit),
    nextCursor: groups.length > limit ? String(cursor + limit) : null,
  };
}

export async function toolReport(db: Db, filter: UsageFilter): Promise<Page<ToolTotals>> {
  const { rows } = await sql<ToolTotals>`
    select tool, ${columnList(['calls', 'ok_calls', 'denied_calls', 'asked_calls'], (name) => `sum(${name})::bigint as ${name}`)},
      round(${ratio('sum(duration_ms)', 'sum(timed_calls)')})::bigint as mean_duration_ms
    from ${partsOf(TOOL_ROLL_UP, await windowOf(db, filter), filter, false)}
    group by tool order by 2 desc, tool limit ${LIMITS.pageItems}`.execute(db);
  return { items: rows, nextCursor: null };
}
