import type { RunningChild, SessionCost } from '@muster/contracts';
import type { Db } from '@muster/db';
import { familyOf } from '@muster/db';
import { type RawBuilder, sql } from 'kysely';

/** Unknown is not zero, so one call without a price leaves the sum without one. */
const COST = sql`case when bool_or(outcome is not null and cost_usd is null) then null else trim_scale(coalesce(sum(cost_usd), 0)) end as usd`;

type Cost = { usd: string | null };

export async function costWithChildren(db: Db, sessionId: string): Promise<string | null> {
  const { rows } =
    await sql<Cost>`select ${COST} from model_calls where session_id = any(array${familyOf(sessionId)})`.execute(db);
  return rows[0]?.usd ?? null;
}

/** Defines `under`: some turns, with the turns that they gave their children. */
const under = (turns: RawBuilder<unknown>): RawBuilder<unknown> => sql`
  with recursive under as (
    select id as turn_id, session_id from turns where ${turns}
    union all select c.turn_id, c.session_id from child_turns c join under u on c.parent_turn_id = u.turn_id)`;

const callsOf = (turns: RawBuilder<unknown>): RawBuilder<unknown> =>
  sql`(${under(turns)} select outcome, cost_usd, estimated from under join model_calls using (session_id, turn_id)) calls`;

export async function listRunningChildren(db: Db, sessionId: string): Promise<RunningChild[]> {
  const itsTurn = sql`id = running.turn_id`;
  const { rows } = await sql<RunningChild>`
    select turn_id, parent_turn_id, (select ${COST} from ${callsOf(itsTurn)}) as cost_usd,
      exists (${under(itsTurn)} select from under join turns t on t.id = under.turn_id where t.status = 'waiting') as waiting
    from child_turns running where parent_id = ${sessionId} and not reported order by turn_id`.execute(db);
  return rows;
}

export async function costOfChildTurn(db: Db, turnId: string): Promise<string | null> {
  const { rows } = await sql<Cost>`select ${COST} from ${callsOf(sql`id = ${turnId}`)}`.execute(db);
  return rows[0]?.usd ?? null;
}

export async function costOfTurnsBefore(db: Db, sessionId: string, seq: number): Promise<SessionCost> {
  const { rows } = await sql<SessionCost>`
    select trim_scale(coalesce(sum(cost_usd), 0)) as cost_usd, count(cost_usd)::int as priced_calls,
      (count(*) - count(cost_usd))::int as unpriced_calls, coalesce(bool_or(estimated), false) as estimated
    from ${callsOf(sql`session_id = ${sessionId} and abs(position) < ${seq}`)} where outcome is not null`.execute(db);
  if (!rows[0]) throw new Error('A total has no row.');
  return rows[0];
}
