import {
  codeOf,
  type LoggedEvent,
  type Page,
  Refusal,
  type SessionQuery,
  type SessionSummary,
  type User,
} from '@muster/contracts';
import { atomically, type Db, type EventRow } from '@muster/db';
import { type RawBuilder, sql } from 'kysely';
import { type Found, folded, foundIn, hasTerm, patternOf, termsOf, trigramsOf } from '../rules/search-text.ts';
import { IS_SEARCHED, readableEvent } from './search-index.ts';
import { type ListedSession, listedSessions, toSessionPage } from './session-list.ts';

// Postgres finds candidates: in the index, and in the end of each log that is not indexed yet. Whether one matches is
// decided here, on the event as the user may see it. Otherwise a search would tell a masked secret letter by letter.

const SEARCH_SECONDS = 5;
const QUERY_CANCELED = '57014';
/** A term that so many messages have is found sooner by going through the sessions in order. */
const COMMON = 3000;
const CANDIDATES_AT_ONCE = 50;

/** How the user is shown a session's events, or nothing if the session has gone. */
export type ShownIn = (sessionId: string) => Promise<((event: LoggedEvent) => LoggedEvent) | undefined>;

type Condition = RawBuilder<boolean>;

const tooSlow = (): Refusal =>
  new Refusal('too_large', `q: the search took over ${SEARCH_SECONDS} s. Search one workspace.`);

const all = (conditions: Condition[]): Condition => sql`(${sql.join(conditions, sql` and `)})`;

const inText = (term: string): Condition => sql`strpos(text, ${folded(term)}) > 0`;

const CASED_BEYOND_ASCII = /(?!\p{ASCII})\p{Cased}/u;

/** A regular expression takes several times as long, so it is only for the letters whose case Postgres may not know. */
const asJsonInPayload = (json: string): Condition =>
  CASED_BEYOND_ASCII.test(json)
    ? sql`payload ~ ${patternOf(json)}`
    : sql`strpos(upper(payload collate "C"), ${folded(json)}) > 0`;

/** Word by word, since JSON has many ways to write what is between them. */
const inPayload = (term: string): Condition =>
  all(term.split(' ').map((word) => asJsonInPayload(JSON.stringify(word).slice(1, -1))));

const indexedUpTo = (sessionId: RawBuilder<unknown>): RawBuilder<number> =>
  sql`coalesce((select seq from indexed_sessions where session_id = ${sessionId}), 0)`;

/** For a row of sessions. Each `offset 0` keeps the planner from reading a whole table in place of one session's rows. */
function mayHave(term: string): Condition {
  const trigrams = trigramsOf(folded(term));
  const inOwnMessages = sql`exists (select from indexed_messages where session_id = sessions.id and ${inText(term)} offset 0)`;
  // Postgres runs the next subquery once, and hashes it. It has a null if the term is common, which makes `in` null.
  const inIndex = sql`coalesce(sessions.id in (
      select case when row_number() over () < ${sql.lit(COMMON)} then session_id end
      from indexed_messages where trigrams @> ${trigrams}::int[] and ${inText(term)} limit ${sql.lit(COMMON)}
    ), ${inOwnMessages})`;
  const indexed = indexedUpTo(sql`sessions.id`);
  const inRest = sql`sessions.last_seq > ${indexed} and exists (
    select from events where session_id = sessions.id and seq > ${indexed} and ${IS_SEARCHED} and ${inPayload(term)} offset 0)`;
  return sql`(sessions.title ~ ${patternOf(term)} or ${trigrams.length ? inIndex : inOwnMessages} or ${inRest})`;
}

function candidateSessions(db: Db, user: User, query: SessionQuery, terms: string[]): Promise<ListedSession[]> {
  return atomically(db, async (tx) => {
    // With a limit on its rows, a scan of all messages would look cheaper than the index.
    await sql`select set_config('statement_timeout', ${`${SEARCH_SECONDS}s`}, true), set_config('enable_seqscan', 'off', true)`.execute(
      tx,
    );
    return listedSessions(tx, user, query, all(terms.map(mayHave)));
  }).catch((error) => Promise.reject(codeOf(error) === QUERY_CANCELED ? tooSlow() : error));
}

async function* candidateEvents(db: Db, sessionId: string, terms: string[]): AsyncGenerator<LoggedEvent> {
  // The first nearly always matches.
  for (let [after, limit] = [0, 1]; ; limit = CANDIDATES_AT_ONCE) {
    const next = sql`session_id = ${sessionId} and seq > ${after}`;
    const { rows } = await sql<EventRow>`
      select seq, version, payload from events where session_id = ${sessionId} and seq = any(array(
        (select seq from indexed_messages where ${next} and ${all(terms.map(inText))} order by seq limit ${limit})
        union all
        (select seq from events where ${next} and seq > ${indexedUpTo(sql`${sessionId}`)} and ${IS_SEARCHED}
          and ${all(terms.map(inPayload))} order by seq limit ${limit})
        order by seq limit ${limit}))
      order by seq`.execute(db);
    yield* rows.flatMap((row) => readableEvent(row) ?? []);
    if (rows.length < limit) return;
    after = rows.at(-1)?.seq ?? after;
  }
}

/** Nothing if a term is in neither the title nor a message. A message that has all of the terms is the best match. */
async function matchIn(
  db: Db,
  { id, title }: SessionSummary,
  terms: string[],
  shownIn: ShownIn,
): Promise<Found | undefined> {
  const shown = await shownIn(id);
  if (!shown) return undefined;
  const firstWith = async (wanted: string[]): Promise<Found | undefined> => {
    for await (const event of candidateEvents(db, id, wanted)) {
      const found = foundIn(shown(event), wanted);
      if (found) return found;
    }
    return undefined;
  };

  const together = terms.length > 1 && (await firstWith(terms));
  if (together) return together;
  let first: Found | undefined;
  for (const term of terms) {
    const found = await firstWith([term]);
    if (!found && !hasTerm(title ?? '', term)) return undefined;
    first ??= found;
  }
  return first ?? {};
}

export async function searchSessions(
  db: Db,
  user: User,
  query: SessionQuery & { q: string },
  shownIn: ShownIn,
): Promise<Page<SessionSummary>> {
  const terms = termsOf(query.q);
  const deadline = performance.now() + SEARCH_SECONDS * 1000;
  const found: ListedSession[] = [];
  for (let { cursor } = query; found.length <= query.limit; ) {
    if (performance.now() > deadline) throw tooSlow();
    const limit = query.limit - found.length;
    const candidates = await candidateSessions(db, user, { ...query, cursor, limit }, terms);
    for (const session of candidates) {
      const match = await matchIn(db, session, terms, shownIn);
      if (match) found.push({ ...session, ...match });
    }
    if (candidates.length <= limit) break;
    cursor = candidates.at(-1)?.place;
  }
  return toSessionPage(found, query.limit);
}
