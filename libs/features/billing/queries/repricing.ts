import { randomUUIDv7 } from 'node:crypto';
import { type Page, type PageRequest, Refusal, type Repricing, splitModelName } from '@muster/contracts';
import type { Db } from '@muster/db';
import {
  byId,
  changeTotals,
  INTO_ADJUSTMENT_TOTALS,
  intoTotals,
  LAST_ID,
  MODEL_ROLL_UP,
  toPage,
  USAGE,
} from '@muster/db';
import { type PricedCall, priceWarnings, reprice } from '@muster/metering';
import { sql } from 'kysely';
import { partsOf } from './reports.ts';
import { isWithin, windowOf } from './window.ts';

type Asked = Pick<Repricing, 'model' | 'from' | 'to' | 'prices' | 'reason' | 'createdBy'>;

export async function createRepricing(db: Db, asked: Asked): Promise<Repricing> {
  const used =
    await sql`select from ${partsOf(MODEL_ROLL_UP, asked, {}, false)} where model = ${asked.model} limit 1`.execute(db);
  if (!used.rows.length)
    throw new Refusal(
      'invalid_request',
      `model: the ledger has no call of ${asked.model} from ${asked.from} to ${asked.to}.`,
    );
  const { id, createdAt } = await db
    .insertInto('repricings')
    .values({ ...asked, id: randomUUIDv7(), prices: JSON.stringify(asked.prices) })
    .returning(['id', 'createdAt'])
    .executeTakeFirstOrThrow();
  return {
    ...asked,
    id,
    createdAt,
    status: 'running',
    changedCalls: 0,
    adjustmentUsd: '0',
    warnings: priceWarnings(asked.prices),
  };
}

export async function listRepricings(db: Db, { limit, cursor = LAST_ID }: PageRequest): Promise<Page<Repricing>> {
  const own = sql`from adjustment_totals where repricing_id = repricings.id`;
  const rows = await db
    .selectFrom('repricings')
    .select(['id', 'model', 'from', 'to', 'prices', 'reason', 'status', 'createdBy', 'createdAt'])
    .select([
      sql<number>`(select coalesce(sum(calls), 0)::bigint ${own})`.as('changedCalls'),
      sql<string>`(select trim_scale(coalesce(sum(adjustment_usd), 0)) ${own})`.as('adjustmentUsd'),
    ])
    .where('id', '<', cursor)
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  return toPage(
    rows.map((row) => ({ ...row, warnings: priceWarnings(row.prices) })),
    limit,
    byId,
  );
}

const oldestRunning = (db: Db) =>
  db.selectFrom('repricings').selectAll().where('status', '=', 'running').orderBy('id').executeTakeFirst();

/** Takes the changed rows out of the totals, for the roll-up to add again, and notes what they were. */
async function rewrite(tx: Db, repricingId: string, changes: object[]): Promise<void> {
  const changed = sql`json_populate_recordset(null::model_calls, ${JSON.stringify(changes)}) n
    where n.id = c.id and (c.cost_usd, c.rates) is distinct from (n.cost_usd, n.rates)`;
  await sql`with taken as (select c.* from model_calls c, ${changed} and c.rolled_up), ${intoTotals(MODEL_ROLL_UP, -1)} select`.execute(
    tx,
  );
  await sql`
    with taken as (
      insert into adjustments select ${repricingId}, c.id, c.workspace_id, c.started_at, c.rates, c.cost_usd, n.cost_usd - coalesce(c.cost_usd, 0)
      from model_calls c, ${changed} returning *
    ) ${INTO_ADJUSTMENT_TOTALS}`.execute(tx);
  await sql`update model_calls c set cost_usd = n.cost_usd, rates = n.rates, repriced = true, rolled_up = false from ${changed}`.execute(
    tx,
  );
  // Budgets' counters do not know of these costs.
  await sql`update ledger_state set revision = revision + 1`.execute(tx);
}

/** One batch of the oldest repricing, with its place, in one transaction. Returns whether there was one. */
export async function repriceSome(db: Db, limit: number): Promise<boolean> {
  if (!(await oldestRunning(db))) return false;
  return changeTotals(db, async (tx) => {
    const repricing = await oldestRunning(tx);
    if (!repricing) return false;
    const { id, reached, prices } = repricing;
    const { providerId, modelId } = splitModelName(repricing.model);
    const { rows } = await sql<PricedCall & { id: string }>`
      select id, outcome, terms, held, case when input is not null then ${USAGE} end as usage from model_calls
      where provider = ${providerId} and model = ${modelId} and outcome is not null
        and ${isWithin('started_at', await windowOf(tx, repricing))} and started_at < (select created_at from repricings where id = ${id})
        ${reached ? sql`and (started_at, id) > ((select started_at from model_calls where id = ${reached}), ${reached})` : sql``}
      order by started_at, id limit ${limit}`.execute(tx);
    const changes = rows.flatMap((call) => {
      const priced = reprice(call, prices);
      return priced ? { id: call.id, rates: priced.rates, cost_usd: priced.costUsd } : [];
    });
    await rewrite(tx, id, changes);
    await tx
      .updateTable('repricings')
      .set({ reached: rows.at(-1)?.id, status: rows.length < limit ? 'done' : 'running' })
      .where('id', '=', id)
      .execute();
    return true;
  });
}
