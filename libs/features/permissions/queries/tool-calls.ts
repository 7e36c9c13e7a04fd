import type { Effect, Page, PageRequest, ToolCallRow, User } from '@muster/contracts';
import type { Db } from '@muster/db';
import { byId, LAST_ID, sessionsFor, toolCallTextFor, toPage } from '@muster/db';
import { isWithin } from '@muster/features/billing/queries';
import { sql } from 'kysely';

interface ToolCallQuery extends PageRequest {
  workspaceId?: string | undefined;
  sessionId?: string | undefined;
  effect?: Effect | undefined;
  userId?: string | undefined;
  /** Days of the billing time zone. */
  window?: Parameters<typeof isWithin>[1];
  /** The last so many times 24 hours. */
  days?: number;
  /** Only the calls of sessions that the user may open. */
  onlyReadable?: boolean;
}

/** Newest first. An admin also sees the rows of private sessions, without their text, and of those that are gone. */
export async function listToolCalls(
  db: Db,
  user: User,
  { limit, cursor = LAST_ID, workspaceId, sessionId, userId, effect, window, days, onlyReadable }: ToolCallQuery,
): Promise<Page<ToolCallRow>> {
  let query = db
    .selectFrom('toolCalls')
    .select([
      'id',
      'workspaceId',
      'sessionId',
      'turnId',
      'userId',
      'tool',
      'decision',
      'decidedBy',
      'outcome',
      'finding',
      'createdAt',
    ])
    .select([toolCallTextFor(db, user, 'judged').as('judged'), toolCallTextFor(db, user, 'verdict').as('verdict')])
    .select(sql<number | null>`(extract(epoch from ended_at - started_at) * 1000)::int8`.as('durationMs'))
    .where((eb) => eb.and({ workspaceId, sessionId, userId, effect }))
    .where('id', '<', cursor);
  if (user.role !== 'admin' || onlyReadable)
    query = query.where('sessionId', 'in', sessionsFor(db, user).select('sessions.id'));
  if (window) query = query.where(sql<boolean>`${isWithin('created_at', window)}`);
  if (days) query = query.where('createdAt', '>', sql<string>`now() - make_interval(days => ${days})`);
  const rows = await query
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  return toPage(
    rows.map((row) => ({ ...row, judged: JSON.parse(row.judged), verdict: JSON.parse(row.verdict) })),
    limit,
    byId,
  );
}
