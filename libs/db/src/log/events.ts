import { EVENT_VERSION, LIMITS, type LoggedEvent } from '@muster/contracts';
import { type RawBuilder, sql } from 'kysely';
import type { Db } from '../database.ts';
import { prepared, type Value } from '../prepared.ts';

export interface EventRow {
  seq: number;
  version: number;
  payload: string;
}

/** A payload was typed when it was written. Checking it again would cost more than reading it. */
export function decodeEvent({ seq, version, payload }: EventRow): LoggedEvent {
  if (version > EVENT_VERSION) throw new Error(`Event ${seq} was written by a newer Muster (version ${version}).`);
  const { at, ...draft } = JSON.parse(payload);
  return { ...draft, seq, at };
}

export interface RowPage {
  rows: EventRow[];
  /** Whether anything follows. */
  more: boolean;
}

export type PageRow = Omit<EventRow, 'payload'> & { payload: string | null };

/** Of a reader that goes through a log. Decoding one keeps its process busy for a few milliseconds. */
export const LOAD_PAGE = { events: 500, bytes: 512 * 1024 };

/** The rows past `bytes` come without their payloads. */
export const pageAfter = (
  sessionId: Value<string>,
  afterSeq: Value<number>,
  limit: Value<number>,
  bytes: Value<number>,
): RawBuilder<PageRow> => sql`
  select seq, version,
    case when sum(octet_length(payload)) over (order by seq rows unbounded preceding) - octet_length(payload) < ${bytes}
      then payload end as payload
  from events where session_id = ${sessionId} and seq > ${afterSeq} order by seq limit ${limit}`;

export function toRowPage(found: readonly PageRow[], limit: number): RowPage {
  const rows = found.slice(0, limit).filter((row): row is EventRow => row.payload !== null);
  return { rows, more: found.length > rows.length };
}

const pageOfLog = prepared((_, ...values: Parameters<typeof pageAfter>) => pageAfter(...values));

export const readRowPage = async (
  db: Db,
  sessionId: string,
  afterSeq: number,
  { events, bytes } = LOAD_PAGE,
): Promise<RowPage> => toRowPage(await pageOfLog(db, sessionId, afterSeq, events + 1, bytes), events);

/** A page of the log, ending early where it grows large. `more` says whether anything follows. */
export async function readEvents(
  db: Db,
  sessionId: string,
  afterSeq: number,
  limit: number,
): Promise<{ events: LoggedEvent[]; more: boolean }> {
  const { rows, more } = await readRowPage(db, sessionId, afterSeq, { events: limit, bytes: LIMITS.pageBytes });
  return { events: rows.map(decodeEvent), more };
}

/** The events from the last model call up to `seq`: enough to tell which calls were open at that point. */
export async function readStepUpTo(db: Db, sessionId: string, seq: number): Promise<LoggedEvent[]> {
  const { rows } = await sql<EventRow>`
    select seq, version, payload from events where session_id = ${sessionId} and seq <= ${seq} and seq >= (
      select max(seq) from events where session_id = ${sessionId} and seq <= ${seq} and type in ('turn.started', 'model.started', 'flow.started'))
    order by seq`.execute(db);
  return rows.map(decodeEvent);
}

export async function readLog(db: Db, sessionId: string): Promise<LoggedEvent[]> {
  const rows = await db
    .selectFrom('events')
    .select(['seq', 'version', 'payload'])
    .where('sessionId', '=', sessionId)
    .orderBy('seq')
    .execute();
  return rows.map(decodeEvent);
}

/** In pages, so that a long session is never held whole. */
export async function* pagedLog(db: Db, sessionId: string, from = 0): AsyncGenerator<LoggedEvent> {
  let afterSeq = from;
  let more = true;
  while (more) {
    const page = await readRowPage(db, sessionId, afterSeq);
    yield* page.rows.map(decodeEvent);
    afterSeq = page.rows.at(-1)?.seq ?? afterSeq;
    more = page.more;
  }
}
