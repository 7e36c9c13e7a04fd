import { LIMITS, type LoggedEvent } from '@muster/contracts';
import { type Db, decodeEvent, type EventRow } from '@muster/db';
import { sql } from 'kysely';
import { folded, SEARCHED_TYPES, textOf, trigramsOf } from '../rules/search-text.ts';

const BATCH = { sessions: 50, eventsEach: 200 };
const RUN = { sessions: 10_000, ms: 5000 };
/** A session in use waits until it rests or has this many new events, which a search reads from the log meanwhile. */
const WAIT = { seconds: 60, events: 200 };

export const IS_SEARCHED = sql`type in (${sql.join(SEARCHED_TYPES.map((type) => sql.lit(type)))})`;

/** The events of a session after `indexed`, up to `lastSeq`. */
interface Backlog {
  id: string;
  indexed: number;
  lastSeq: number;
}

/** One damaged event must keep no other from being found. */
export function readableEvent(row: EventRow): LoggedEvent | undefined {
  try {
    return decodeEvent(row);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Children are left out, as they are from the list of sessions. */
async function backlogs(db: Db): Promise<Backlog[]> {
  const { rows } = await sql<Backlog>`
    select id, coalesce(seq, 0) as indexed, last_seq from sessions left join indexed_sessions on session_id = id
    where parent_id is null and last_seq > coalesce(seq, 0)
      + case when active_at > now() - make_interval(secs => ${WAIT.seconds}) then ${sql.lit(WAIT.events)} else 0 end
    order by active_at desc limit ${RUN.sessions}`.execute(db);
  return rows;
}

/** Returns how far each session is indexed now, except those that are being deleted. */
async function indexBatch(db: Db, batch: readonly Backlog[]): Promise<Backlog[]> {
  const ranges = batch.map((one) => ({ ...one, end: Math.min(one.lastSeq, one.indexed + BATCH.eventsEach) }));
  const { rows } = await sql<Omit<EventRow, 'payload'> & { id: string; payload: string | null }>`
    select id, seq, version,
      case when sum(octet_length(payload)) over (order by id, seq) - octet_length(payload) < ${LIMITS.pageBytes} then payload end as payload
    from json_to_recordset(${JSON.stringify(ranges)}) r(id uuid, indexed int, "end" int), lateral (
      select * from events where session_id = r.id and seq > r.indexed and seq <= r.end and ${IS_SEARCHED} offset 0) e
    order by id, seq`.execute(db);
  const messages = rows.flatMap(({ id, payload, ...row }) => {
    const event = payload && readableEvent({ ...row, payload });
    const text = event && folded(textOf(event));
    return text ? { id, seq: row.seq, text, trigrams: `{${trigramsOf(text).join()}}` } : [];
  });
  const reached = ranges.map(({ id, lastSeq, end }) => {
    const unread = rows.find((row) => row.id === id && row.payload === null);
    return { id, lastSeq, indexed: unread ? unread.seq - 1 : end };
  });
  // The lock only keeps a session from being deleted, so it holds up no append.
  const stored = await sql<{ sessionId: string }>`
    with kept as (
      select r.* from json_to_recordset(${JSON.stringify(reached)}) r(id uuid, indexed int),
        lateral (select from sessions where id = r.id for key share skip locked) s
    ), added as (
      insert into indexed_messages
      select * from json_to_recordset(${JSON.stringify(messages)}) m(id uuid, seq int, text text, trigrams int[])
      where id in (select id from kept) on conflict do nothing
    )
    insert into indexed_sessions as i select * from kept
    on conflict (session_id) do update set seq = greatest(i.seq, excluded.seq) returning session_id`.execute(db);
  return reached.filter(({ id }) => stored.rows.some(({ sessionId }) => sessionId === id));
}

/** Indexes for a few seconds at most, the sessions that were last used first. Returns how many it brought up to date. */
export async function indexSessions(db: Db): Promise<number> {
  const deadline = performance.now() + RUN.ms;
  const queue = await backlogs(db);
  const found = queue.length;
  while (queue.length) {
    const reached = await indexBatch(db, queue.splice(0, BATCH.sessions));
    queue.unshift(...reached.filter(({ indexed, lastSeq }) => indexed < lastSeq));
    if (performance.now() > deadline) break;
  }
  return found - queue.length;
}
