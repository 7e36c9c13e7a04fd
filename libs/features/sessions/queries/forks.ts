import { randomUUIDv7 } from 'node:crypto';
import { EVENT_VERSION, encodeEvent, FORK_PREFIX, LIMITS, type LoggedEvent, type Session } from '@muster/contracts';
import { atomically, createSession, type Db, decodeEvent, Projection } from '@muster/db';
import { sql } from 'kysely';

interface ForkedLog {
  log: LoggedEvent[];
  /** The turns' ids in the fork, by their old ones. */
  newIds: Map<string, string>;
}

/** A log for a fork: the events up to the end of `turnId`, of the turns that had ended by then, under new turn ids.
 * What its programs stored is left out, so a fork's store begins empty. */
export async function logUpTo(db: Db, sessionId: string, turnId: string, withLaterUndos: boolean): Promise<ForkedLog> {
  const rows = await db
    .selectFrom('events')
    .select(['seq', 'version', 'payload'])
    .where('sessionId', '=', sessionId)
    .where((eb) =>
      eb.or([
        eb('seq', '<=', db.selectFrom('turns').select('endSeq').where('id', '=', turnId)),
        ...(withLaterUndos ? [eb('type', '=', 'changes.restored')] : []),
      ]),
    )
    .orderBy('seq')
    .execute();
  return forkedLog(rows.map(decodeEvent));
}

export function forkedLog(events: readonly LoggedEvent[]): ForkedLog {
  const ended = events.filter(({ type }) => type === 'turn.finished').map((event) => event.turnId);
  // Turns are listed by id, and these all come from one millisecond.
  const fresh = ended.map(() => randomUUIDv7()).sort();
  const ids = new Map(ended.sort().map((id, index) => [id, fresh[index] ?? id]));
  const log = events
    .filter((event) => ids.has(event.turnId) && event.type !== 'program.stored')
    .map((event, index) => ({
      ...event,
      seq: index + 1,
      turnId: ids.get(event.turnId) ?? event.turnId,
      ...('retries' in event && event.retries && { retries: ids.get(event.retries) }),
    }));
  return { log, newIds: ids };
}

/** The number comes first, since a list cuts a title off at its end. It counts on from the person's forks of that title. */
export async function titleForFork(db: Db, { title, workspaceId }: Session, userId: string): Promise<string> {
  const base = (title ?? '')
    .replace(FORK_PREFIX, '')
    .slice(0, LIMITS.nameChars - 20)
    .toWellFormed();
  const { rows } = await sql<{ last: number | null }>`
    select max(substring(title from ${FORK_PREFIX.source})::int) as last from sessions
    where workspace_id = ${workspaceId} and user_id = ${userId} and forked_from is not null
      and regexp_replace(title, ${FORK_PREFIX.source}, '') = ${base}`.execute(db);
  return [`Fork ${(rows[0]?.last ?? 0) + 1}`, base].filter(Boolean).join(': ');
}

/** The fork gets the turns, and none of their ledger rows, approvals or processes: those happened once. */
export function createFork(
  db: Db,
  fields: Parameters<typeof createSession>[1] & { id: string },
  log: readonly LoggedEvent[],
): Promise<Session> {
  const projection = new Projection();
  for (const event of log) projection.add(fields.id, event);
  const turns = log
    .filter((event) => event.type === 'turn.queued')
    .map(({ turnId, userId, intent, seq, at }) => ({
      ...projection.turns.get(turnId),
      user_id: userId,
      intent,
      position: seq,
      cancel_requested: false,
      created_at: at,
    }));
  const events = log.map((event) => ({
    session_id: fields.id,
    seq: event.seq,
    version: EVENT_VERSION,
    type: event.type,
    payload: encodeEvent(event),
  }));
  const turnsJson = JSON.stringify(turns);
  const eventsJson = JSON.stringify(events);
  return atomically(db, async (tx) => {
    const session = await createSession(tx, { ...fields, lastSeq: log.length });
    await sql`insert into turns select * from json_populate_recordset(null::turns, ${turnsJson})`.execute(tx);
    await sql`insert into events select * from json_populate_recordset(null::events, ${eventsJson})`.execute(tx);
    return session;
  });
}
