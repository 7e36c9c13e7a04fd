import { randomUUIDv7 } from 'node:crypto';
import type {
  Page,
  PageRequest,
  Role,
  Session,
  TuningFields,
  User,
  WorkspaceModels,
  WorkspaceRole,
} from '@muster/contracts';
import { copyOf, type StoredCopy } from './copies.ts';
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
  'sessions.ref',
  'sessions.forkedFrom',
  'sessions.lastSeq',
  'sessions.createdAt',
] as const;

type SessionSettings = Pick<Session, 'model' | 'mode' | 'maxSteps' | 'visibility'> & TuningFields;

export interface SessionView extends StoredCopy {
  session: Session;
  workspaceModels: WorkspaceModels;
  standing: { userId: string; role: Role; membership: WorkspaceRole | null };
}

export const createSession = (
  db: Db,
  fields: SessionSettings &
    Pick<Session, 'workspaceId' | 'userId'> &
    Partial<Pick<Session, 'id' | 'ref' | 'forkedFrom' | 'lastSeq'>>,
): Promise<Session> =>
  db
    .insertInto('sessions')
    .values({ id: randomUUIDv7(), ...fields })
    .returning(COLUMNS)
    .executeTakeFirstOrThrow();

export const updateSession = (db: Db, id: string, changes: Partial<SessionSettings>): Promise<Session> =>
  db
    .updateTable('sessions')
    .set({ ...changes, id })
    .where('id', '=', id)
    .returning(COLUMNS)
    .executeTakeFirstOrThrow();

/** A session, found by its own id or that of a turn or an approval, with what decides the user's rights to it. */
export async function viewSession(
  db: Db,
  by: { kind: 'session' | 'turn' | 'approval'; id: string },
  userId: string,
): Promise<SessionView | undefined> {
  const sessionId =
    by.kind === 'session'
      ? by.id
      : db
          .selectFrom(by.kind === 'turn' ? 'turns' : 'approvals')
          .select('sessionId')
          .where('id', '=', by.id);
  const row = await db
    .selectFrom('sessions')
    .innerJoin('workspaces as w', 'w.id', 'sessions.workspaceId')
    .innerJoin('users as u', (join) => join.on('u.id', '=', userId))
    .leftJoin('memberships as m', (join) => join.onRef('m.workspaceId', '=', 'w.id').onRef('m.userId', '=', 'u.id'))
    .select([
      ...COLUMNS,
      'w.source',
      'w.trusted',
      'w.models',
      'w.settings',
      'w.sealedCredential',
      'u.role',
      'm.role as membership',
    ])
    .where('sessions.id', '=', sessionId)
    .executeTakeFirst();
  if (!row) return undefined;
  const {
    source: _source,
    trusted: _trusted,
    settings: _settings,
    sealedCredential: _credential,
    models,
    role,
    membership,
    ...session
  } = row;
  return { session, ...copyOf(row), workspaceModels: models, standing: { userId, role, membership } };
}

/** The sessions that a user may see. */
export const sessionsFor = (db: Db, user: User) =>
  db
    .selectFrom('sessions')
    .$if(user.role !== 'admin', (query) =>
      query
        .where('workspaceId', 'in', db.selectFrom('memberships').select('workspaceId').where('userId', '=', user.id))
        .where((eb) => eb.or({ userId: user.id, visibility: 'workspace' })),
    );

export async function listSessions(
  db: Db,
  user: User,
  { limit, cursor = LAST_ID, workspaceId, forksOf }: PageRequest & { workspaceId?: string; forksOf?: string },
): Promise<Page<Session>> {
  let query = sessionsFor(db, user).select(COLUMNS).where('id', '<', cursor);
  if (workspaceId) query = query.where('workspaceId', '=', workspaceId);
  if (forksOf)
    query = query.where('forkedFrom', 'in', db.selectFrom('turns').select('id').where('sessionId', '=', forksOf));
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
