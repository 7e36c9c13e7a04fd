import type { TurnStatus } from '@muster/contracts';
import { type RawBuilder, sql } from 'kysely';

/** Of a row of `turns`, as the API has it. */
export const TURN_STATUS = sql<TurnStatus>`case status when 'held' then 'queued' else status end`;

/**
 * The id of the session's last turn, if that failed. Held turns do not count, and nor do those that were cancelled in
 * the queue.
 */
export const failedTurnOf = (sessionId: RawBuilder<unknown>): RawBuilder<string | null> => sql`(
  select case when status = 'failed' then id end from turns
  where session_id = ${sessionId} and status <> 'held' and (status <> 'cancelled' or cancel_requested)
  order by end_seq desc nulls first limit 1)`;
