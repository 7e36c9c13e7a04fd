import { randomUUIDv7 } from 'node:crypto';
import {
  EVENT_VERSION,
  encodeEvent,
  FORK_PREFIX,
  LIMITS,
  type LoggedEvent,
  Refusal,
  type Session,
} from '@muster/contracts';
import { atomically, createSession, type Db, decodeEvent, type EventRow, Projection, pagedLog } from '@muster/db';
import { sql } from 'kysely';

/** A log is copied in pieces of about this many characters, so that a long one is never held whole. */
const PIECE_CHARS = 1024 * 1024;

export interface LogToFork {
  read(db: Db): Iterable<LoggedEvent> | AsyncIterable<LoggedEvent>;
  /** The turns that the fork gets: their ids there, by their old ones. */
  newIds: Map<string, string>;
}

function newIdsFor(turnIds: readonly string[]): Map<string, string> {
  // Turns are listed by id, and these all come from one millisecond.
  const fresh = turnIds.map(() => randomUUIDv7()).sort();
  return new Map(turnIds.toSorted().map((id, index) => [id, fresh[index] ?? id]));
}

/** The events up to the end of `turnId`, for the turns that had ended by then. `endedAt` is the time of the last. */
export async function logUpTo(
  db: Db,
  sessionId: string,
  turnId: string,
  withLaterUndos: boolean,
): Promise<LogToFork & { endedAt: string | undefined }> {
  const { rows: ended } = await sql<{ id: string; endSeq: number }>`
    select id, end_seq from turns where session_id = ${sessionId}
      and end_seq <= (select end_seq from turns where id = ${turnId}) order by end_seq`.execute(db);
  const endSeq = ended.at(-1)?.endSeq ?? 0;
  const newIds = newIdsFor(ended.map(({ id }) => id));
  const { rows } = await sql<EventRow>`
    select seq, version, payload from events where session_id = ${sessionId} and seq >= ${endSeq}
      and (seq = ${endSeq} or ${withLaterUndos} and type = 'changes.restored') order by seq`.execute(db);
  const last = rows.map(decodeEvent).filter((event) => newIds.has(event.turnId));
  return {
    newIds,
    endedAt: last.at(-1)?.at,
    async *read(tx): AsyncGenerator<LoggedEvent> {
      for await (const event of pagedLog(tx, sessionId)) {
        if (event.seq >= endSeq) return yield* last;
        yield event;
      }
      throw new Refusal('not_found', 'The session has been deleted.');
    },
  };
}

export const forkedLog = (events: readonly LoggedEvent[]): LogToFork => ({
  read: () => events,
  newIds: newIdsFor(events.filter(({ type }) => type === 'turn.finished').map(({ turnId }) => turnId)),
});

/** What its programs stored is left out, so a fork's store begins empty. */
async function* eventsOfFork(db: Db, { read, newIds }: LogToFork): AsyncGenerator<LoggedEvent> {
  let seq = 0;
  for await (const event of read(db)) {
    const turnId = newIds.get(event.turnId);
    if (!turnId || event.type === 'program.stored') continue;
    yield {
      ...event,
      seq: ++seq,
      turnId,
      ...('retries' in event && event.retries && { retries: newIds.get(event.retries) }),
    };
  }
}

async function insertRows(db: Db, table: 'turns' | 'events', rows: readonly object[]): Promise<void> {
  const into = sql.table(table);
  await sql`insert into ${into} select * from json_populate_recordset(null::${into}, ${JSON.stringify(rows)})`.execute(
    db,
  );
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
  log: LogToFork,
): Promise<Session> {
  return atomically(db, async (tx) => {
    const session = await createSession(tx, fields);
    const projection = new Projection();
    const turns: { id: string; [column: string]: unknown }[] = [];
    const piece: object[] = [];
    let chars = 0;
    let lastSeq = 0;
    for await (const event of eventsOfFork(tx, log)) {
      const { type, seq, turnId: id, at } = event;
      projection.add(fields.id, event);
      if (type === 'turn.queued')
        turns.push({
          id,
          user_id: event.userId,
          intent: event.intent,
          position: seq,
          cancel_requested: false,
          created_at: at,
        });
      const payload = encodeEvent(event);
      piece.push({ session_id: fields.id, seq, version: EVENT_VERSION, type, payload });
      lastSeq = seq;
      chars += payload.length;
      if (chars < PIECE_CHARS) continue;
      await insertRows(tx, 'events', piece.splice(0));
      chars = 0;
    }
    await insertRows(tx, 'events', piece);
    await insertRows(
      tx,
      'turns',
      turns.map((turn) => ({ ...projection.turns.get(turn.id), ...turn })),
    );
    await tx.updateTable('sessions').set({ lastSeq }).where('id', '=', fields.id).execute();
    return { ...session, lastSeq };
  });
}
