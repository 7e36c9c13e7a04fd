import { randomUUIDv7 } from 'node:crypto';
import type {
  Page,
  PageRequest,
  Role,
  Session,
  Source,
  TuningFields,
  User,
  WorkingCopy,
  WorkspaceModels,
  WorkspaceRole,
} from '@muster/contracts';
import type { Db } from './database.ts';
import { byId, LAST_ID, toPage } from './paging.ts';

const COLUMNS = [
  'sessions.id',
  'sessions.workspaceId',
  'sessions.userId',
  'sessions.model',
  'sessions.effort',
  'sessions.fast',
  'sessions.temperature',
  'sessions.topP',
  'sessions.mode',
  'sessions.maxSteps',
  'sessions.visibility',
  'sessions.lastSeq',
  'sessions.createdAt',
] as const;

type SessionSettings = Pick<Session, 'model' | 'mode' | 'maxSteps' | 'visibility'> & TuningFields;

export interface SessionView {
  session: Session;
  copy: WorkingCopy;
  workspaceModels: WorkspaceModels;
  standing: { userId: string; role: Role; membership: WorkspaceRole | null };
}

/** A git workspace gives each session a copy of its own; the sessions of any other share one. */
export const copyOf = (row: { id: string; workspaceId: string; source: Source; trusted: boolean }): WorkingCopy => ({
  id: row.source.kind === 'git' ? row.id : row.workspaceId,
  source: row.source,
  trusted: row.trusted,
});

export const createSession = (
  db: Db,
  fields: SessionSettings & Pick<Session, 'workspaceId' | 'userId'>,
): Promise<Session> =>
  db
    .insertInto('sessions')
    .values({ ...fields, id: randomUUIDv7() })
    .returning(COLUMNS)
    .executeTakeFirstOrThrow();

export const updateSession = (db: Db, id: string, changes: Partial<SessionSettings>): Promise<Session> =>
  db
    .updateTable('sessions')
    .set({ ...changes, id })
    .where('id', '=', id)
    .returning(COLUMNS)
    .executeTakeFirstOrThrow();

/** A session, found by its own id or one of its turns', with what decides the user's rights to it. */
export async function viewSession(
  db: Db,
  by: { kind: 'session' | 'turn'; id: string },
  userId: string,
): Promise<SessionView | undefined> {
  const sessionId = by.kind === 'session' ? by.id : db.selectFrom('turns').select('sessionId').where('id', '=', by.id);
  const row = await db
    .selectFrom('sessions')
    .innerJoin('workspaces as w', 'w.id', 'sessions.workspaceId')
    .innerJoin('users as u', (join) => join.on('u.id', '=', userId))
    .leftJoin('memberships as m', (join) => join.onRef('m.workspaceId', '=', 'w.id').onRef('m.userId', '=', 'u.id'))
    .select([...COLUMNS, 'w.source', 'w.trusted', 'w.models', 'u.role', 'm.role as membership'])
    .where('sessions.id', '=', sessionId)
    .executeTakeFirst();
  if (!row) return undefined;
  const { source: _source, trusted: _trusted, models, role, membership, ...session } = row;
  return { session, copy: copyOf(row), workspaceModels: models, standing: { userId, role, membership } };
}

export async function listSessions(
  db: Db,
  user: User,
  { limit, cursor = LAST_ID, workspaceId }: PageRequest & { workspaceId?: string },
): Promise<Page<Session>> {
  let query = db.selectFrom('sessions').select(COLUMNS).where('id', '<', cursor);
  if (workspaceId) query = query.where('workspaceId', '=', workspaceId);
  if (user.role !== 'admin') {
    query = query
      .where('workspaceId', 'in', db.selectFrom('memberships').select('workspaceId').where('userId', '=', user.id))
      .where((eb) => eb.or({ userId: user.id, visibility: 'workspace' }));
  }
  return toPage(
    await query
      .orderBy('id', 'desc')
      .limit(limit + 1)
      .execute(),
    limit,
    byId,
  );
}

export async function lastSeqsOf(db: Db, sessionIds: string[]): Promise<{ id: string; lastSeq: number }[]> {
  return db
    .selectFrom('sessions')
    .select(['id', 'lastSeq'])
    .where((eb) => eb('id', '=', eb.fn.any(eb.val(sessionIds))))
    .execute();
}
