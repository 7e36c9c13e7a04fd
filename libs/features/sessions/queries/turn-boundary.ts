import type { Db } from '@muster/db';
import { sql } from 'kysely';

const NEVER = sql.lit(2 ** 31 - 1);

/**
 * The last point before the event `seq` at which a turn was sent and no other was open, as the seq to read on after.
 * From there each turn is whole. One whose children still work counts as open, since they may ask for something.
 */
export async function boundaryBefore(db: Db, sessionId: string, seq: number): Promise<number> {
  const { rows } = await sql<{ seq: number | null }>`
    select max(sent_at) - 1 as seq from (
      select abs(position) as sent_at,
        max(case when id in (select parent_turn_id from child_turns where parent_id = ${sessionId} and not reported)
          then ${NEVER} else coalesce(end_seq, ${NEVER}) end)
          over (order by abs(position) rows between unbounded preceding and 1 preceding) as busy_until
      from turns where session_id = ${sessionId} and abs(position) <= ${seq}) t
    where busy_until < sent_at`.execute(db);
  return rows[0]?.seq ?? 0;
}

/** The seq of a turn's `turn.queued`, if the session has that turn. */
export async function seqOfTurn(db: Db, sessionId: string, id: string): Promise<number | undefined> {
  const turn = await db
    .selectFrom('turns')
    .select('position')
    .where((eb) => eb.and({ id, sessionId }))
    .executeTakeFirst();
  return turn && Math.abs(turn.position);
}
