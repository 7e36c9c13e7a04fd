import type { Page, User } from '@muster/contracts';
import type { Db } from '@muster/db';
import { byId, isAmongWorkspacesOf, LAST_ID, maySee, toPage } from '@muster/db';
import { type InferResult, sql } from 'kysely';
import type { Memory, MemoryQuery } from '../contract/memories.ts';
import type { MemoryScope } from '../contract/values.ts';
import { scoreOf } from '../rules/upkeep.ts';

/** Until it is confirmed, a proposal is as private as the session that it came from. Not even an admin sees a person's own. */
const seenBy = (db: Db, user: User) =>
  db
    .selectFrom('memories as m')
    .innerJoin('shelves as s', 's.id', 'm.shelfId')
    .select(['m.id', 'm.kind', 'm.text', 'm.status', 'm.source', 'm.createdBy', 'm.importance', 'm.pinned', 'm.done'])
    .select(['m.uses', 'm.lastUsedAt', 'm.completed', 'm.failed', 'm.createdAt', 'm.fromSessionId', 'm.fromTurnId'])
    .select([
      's.sessionId',
      sql<MemoryScope>`s.kind`.as('scope'),
      sql<string | null>`case when m.status = 'active' then s.workspace_id else m.from_workspace_id end`.as(
        'workspaceId',
      ),
      maySee(db, user, 'm.from_session_id').as('seesOrigin'),
      sql<number | null>`case when m.status = 'proposed' then
        (select count(*) from memories where status = 'declined' and declined_by = ${user.id} and kind = m.kind) end`.as(
        'skipped',
      ),
    ])
    .where(sql<boolean>`case
      when s.kind = 'personal' then s.user_id = ${user.id}
      when m.status <> 'active' then ${maySee(db, user, 'm.from_session_id')}
        or m.created_by = ${user.id} and ${isAmongWorkspacesOf(user, 'm.from_workspace_id')}
      when s.kind = 'session' then ${maySee(db, user, 's.session_id')}
      else s.kind = 'team' or ${isAmongWorkspacesOf(user, 's.workspace_id')} end`);

type Row = InferResult<ReturnType<typeof seenBy>>[number];

const toMemory = ({ completed, failed, fromSessionId, fromTurnId, seesOrigin, skipped, ...row }: Row): Memory => ({
  ...row,
  origin: seesOrigin && fromSessionId ? { sessionId: fromSessionId, turnId: fromTurnId } : null,
  outcomes: { completed, failed },
  score: scoreOf(row, row.lastUsedAt ?? row.createdAt, Date.now()),
  skipped: skipped ?? undefined,
});

export async function listMemories(db: Db, user: User, filter: MemoryQuery): Promise<Page<Memory>> {
  const { limit, cursor = LAST_ID, status, scope, kind, workspaceId, sessionId, turnId } = filter;
  let query = seenBy(db, user).where('m.status', '=', status).where('m.id', '<', cursor);
  if (scope) query = query.where('s.kind', '=', scope);
  if (kind) query = query.where('m.kind', '=', kind);
  if (workspaceId) query = query.where(status === 'active' ? 's.workspaceId' : 'm.fromWorkspaceId', '=', workspaceId);
  if (sessionId) query = query.where(scope === 'session' ? 's.sessionId' : 'm.fromSessionId', '=', sessionId);
  if (turnId) query = query.where('m.fromTurnId', '=', turnId);
  const rows = await query
    .orderBy('m.id', 'desc')
    .limit(limit + 1)
    .execute();
  return toPage(rows.map(toMemory), limit, byId);
}

export const memoriesFor = async (db: Db, user: User, ids: readonly string[]): Promise<Memory[]> =>
  (await seenBy(db, user).where(sql<boolean>`m.id = any(${ids}::uuid[])`).execute()).map(toMemory);

export const memoriesIn = async (db: Db, user: User, indexId: string): Promise<Memory[]> =>
  (
    await seenBy(db, user).where('m.shelfId', '=', indexId).where('m.status', '=', 'active').orderBy('m.id').execute()
  ).map(toMemory);
