import { sql } from 'kysely';
import { type Db, lockName } from '../database.ts';

interface TurnCounts {
  queued: number;
  /** The sessions in which they have an open turn, less those that wait for a person. */
  concurrent: number;
  /** The open turns of the session that was named, whoever sent them. */
  inSession: number;
}

/** The name of the user's lock, and of their count of turns in a minute. */
export const turnsOf = (userId: string): string => `turns of ${userId}`;

/**
 * Holds off the user's other new turns until the transaction ends, so that a crowd cannot pass a limit together.
 * Take it before the turn's key, its count and its session, since `offerTurn` waits for none of those once it has this.
 */
export async function lockTurnsOf(tx: Db, userId: string): Promise<void> {
  await lockName(tx, turnsOf(userId));
}

/** What a user has open. Their schedules' runs do not count. */
export async function countTurnsOf(db: Db, userId: string, sessionId: string): Promise<TurnCounts> {
  const { rows } = await sql<TurnCounts>`
    with own as (
      select session_id, count(*) filter (where status in ('queued', 'held')) as queued, bool_and(status = 'held') as is_held from turns
      where user_id = ${userId} and end_seq is null and schedule_id is null group by session_id
    )
    select coalesce(sum(queued), 0)::int as queued,
      count(*) filter (where not is_held and session_id not in (select session_id from approvals where status = 'pending')) as concurrent,
      (select count(*) from turns where session_id = ${sessionId} and end_seq is null and status <> 'held') as in_session
    from own`.execute(db);
  return rows[0] ?? { queued: 0, concurrent: 0, inSession: 0 };
}
