import type { Page, SessionQuery, SessionSummary, User } from '@muster/contracts';
import { type Db, failedTurnOf, LAST_ID, SESSION_COLUMNS, sessionsFor, toPage } from '@muster/db';
import { sessionRight } from '@muster/policy';
import { type InferResult, type RawBuilder, sql } from 'kysely';

type Listing = Omit<SessionQuery, 'q'> & { forksOf?: string; parentId?: string; id?: string };

/** `place` is its cursor. */
export type ListedSession = SessionSummary & { place: string };

const CHILD_ASKS = sql`exists (select from child_turns c join turns t on t.id = c.turn_id where c.root_id = sessions.id and not reported and t.status = 'waiting')`;

const STATUS = sql<SessionSummary['status']>`(
  select case when bool_or(status = 'waiting') or count(*) > 0 and ${CHILD_ASKS} then 'waiting' when count(*) > 0 then 'running' else 'idle' end
  from turns where session_id = sessions.id and end_seq is null and status <> 'held')`;

const PULL_REQUEST = sql<SessionSummary['pullRequest'] | null>`(
  select json_build_object('number', number, 'state', state, 'checks', checks_state)
  from pull_requests where session_id = sessions.id order by pushed_at desc limit 1)`;

/** One more than the limit, if there are so many. */
export async function listedSessions(
  db: Db,
  user: User,
  listing: Listing,
  search?: RawBuilder<boolean>,
): Promise<ListedSession[]> {
  const { limit, cursor = LAST_ID, id, workspaceId, archived, pinned, scheduled, forksOf, parentId } = listing;
  const place = listing.order === 'active' ? sql<string>`coalesce(last_turn, id)` : sql<string>`id`;
  const isPinned = sql<boolean>`exists (select from pins where session_id = sessions.id and user_id = ${user.id})`;

  let seen = sessionsFor(db, user)
    .select([...SESSION_COLUMNS, place.as('place')])
    .where((eb) => eb.and({ id, workspaceId, archived }))
    .where(place, '<', cursor)
    .orderBy(place, 'desc');
  if (!id) seen = parentId ? seen.where('parentId', '=', parentId) : seen.where('parentId', 'is', null);
  if (pinned !== undefined) seen = seen.where(pinned ? isPinned : sql<boolean>`not ${isPinned}`);
  const ofKind = (isRun: boolean): typeof seen => seen.where('scheduleId', isRun ? 'is not' : 'is', null);
  if (forksOf)
    seen = seen.where('forkedFrom', 'in', db.selectFrom('turns').select('id').where('sessionId', '=', forksOf));
  // A search cannot say how far it will read. Without a limit, Postgres sorts all rows and uses no index for the order.
  if (!search) seen = seen.limit(limit + 1);
  // Apart, their own and each kind of shared ones come in order from an index, and no further than the page needs.
  const own = (scheduled === undefined ? seen : ofKind(scheduled)).where('userId', '=', user.id);
  const shared = (scheduled === undefined ? [false, true] : [scheduled]).map((isRun) =>
    ofKind(isRun).where('userId', '<>', user.id).where('visibility', '=', sql.lit('workspace')),
  );
  const all = sql.join([own, ...shared], sql` union all `);

  const rows = await db
    .selectFrom(sql<InferResult<typeof seen>[number]>`(${all} order by place desc offset 0)`.as('sessions'))
    .selectAll()
    .select((eb) => [
      STATUS.as('status'),
      sql<boolean>`${failedTurnOf(sql`sessions.id`)} is not null`.as('hasFailed'),
      isPinned.as('pinned'),
      PULL_REQUEST.as('pullRequest'),
      eb
        .selectFrom('memberships as m')
        .select('m.role')
        .whereRef('m.workspaceId', '=', 'sessions.workspaceId')
        .where('m.userId', '=', user.id)
        .as('membership'),
    ])
    .where(search ?? sql.lit(true))
    .orderBy('place', 'desc')
    .limit(limit + 1)
    .execute();

  return rows.map(({ membership, pullRequest, ...session }) => ({
    ...session,
    right: sessionRight({ userId: user.id, role: user.role, membership }, session) ?? 'read',
    ...(pullRequest && { pullRequest }),
  }));
}

export function toSessionPage(sessions: ListedSession[], limit: number): Page<SessionSummary> {
  const { items, nextCursor } = toPage(sessions, limit, ({ place }) => place);
  return { items: items.map(({ place: _, ...session }) => session), nextCursor };
}

export const listSessions = async (db: Db, user: User, listing: Listing): Promise<Page<SessionSummary>> =>
  toSessionPage(await listedSessions(db, user, listing), listing.limit);

export const findSessionSummary = async (db: Db, user: User, id: string): Promise<SessionSummary | undefined> =>
  (await listSessions(db, user, { id, limit: 1, order: 'created' })).items[0];

export async function pinSession(db: Db, pin: { sessionId: string; userId: string }, pinned: boolean): Promise<void> {
  await (pinned
    ? db
        .insertInto('pins')
        .values(pin)
        .onConflict((conflict) => conflict.doNothing())
    : db.deleteFrom('pins').where((eb) => eb.and(pin))
  ).execute();
}
