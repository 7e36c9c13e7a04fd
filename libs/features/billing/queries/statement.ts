import type { Statement } from '@muster/contracts';
import type { Db } from '@muster/db';
import { MODEL_ROLL_UP } from '@muster/db';
import { knownUsd, minusUsd, sumUsd } from '@muster/metering';
import { sql } from 'kysely';
import { partsOf } from './reports.ts';
import { windowOf } from './window.ts';

type Line = Omit<Statement['lines'][number], 'recordedUsd'> & { costUsd: string };

/** A workspace is billed to the label that it has now. */
export function statementOf(db: Db, month: string): Promise<Statement> {
  const [year = 0, number = 0] = month.split('-').map(Number);
  const days = { from: `${month}-01`, to: new Date(Date.UTC(year, number, 0)).toISOString().slice(0, 10) };
  // One snapshot, since a repricing may be under way.
  return db
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute(async (tx) => {
      const lines = await sql<Line>`
      select w.label, coalesce(array_agg(w.name order by w.name) filter (where w.name is not null), '{}') as workspaces,
        sum(calls)::bigint as calls, sum(unpriced_calls)::bigint as unpriced_calls, trim_scale(sum(cost_usd)) as cost_usd,
        trim_scale(coalesce(sum((select sum(adjustment_usd) from adjustment_totals a
          where month = ${days.from} and a.workspace_id is not distinct from t.workspace_id)), 0)) as adjustment_usd
      from (
        select workspace_id, sum(calls) as calls, sum(unpriced_calls) as unpriced_calls, sum(cost_usd) as cost_usd
        from ${partsOf(MODEL_ROLL_UP, days, {}, false)} group by 1
      ) t left join billed_workspaces w on w.id = t.workspace_id group by 1 order by 1`.execute(tx);
      const adjustments = await sql<Statement['adjustments'][number]>`
      select r.id as repricing_id, model, reason, sum(calls)::bigint as calls, trim_scale(sum(adjustment_usd)) as adjustment_usd, created_at
      from adjustment_totals join repricings r on r.id = repricing_id where month = ${days.from} group by r.id order by r.id`.execute(
        tx,
      );

      const count = (field: 'calls' | 'unpricedCalls'): number =>
        lines.rows.reduce((sum, line) => sum + line[field], 0);
      const amount = (field: 'costUsd' | 'adjustmentUsd'): string => sumUsd(lines.rows.map((line) => line[field]));
      const total = {
        calls: count('calls'),
        unpricedCalls: count('unpricedCalls'),
        costUsd: amount('costUsd'),
        adjustmentUsd: amount('adjustmentUsd'),
      };
      const amountsOf = ({ costUsd, adjustmentUsd, unpricedCalls }: typeof total) => ({
        recordedUsd: knownUsd(minusUsd(costUsd, adjustmentUsd), unpricedCalls),
        costUsd: knownUsd(costUsd, unpricedCalls),
      });
      const { timeZone } = await windowOf(tx, {});
      return {
        month,
        timeZone,
        lines: lines.rows.map((line) => ({ ...line, ...amountsOf(line) })),
        total: { ...total, ...amountsOf(total) },
        adjustments: adjustments.rows,
      };
    });
}
