import { randomUUIDv7 } from 'node:crypto';
import type { Role, Session, TuningFields, User, WorkspaceModels, WorkspaceRole } from '@muster/contracts';
import { sessionRight } from '@muster/policy';
import { sql } from 'kysely';
import { copyOf, type StoredCopy } from './copies.ts';
import type { Db } from './database.ts';
import { TOKEN_IS_LIVE } from './tokens.ts';

export const SESSION_COLUMNS = [
  'sessions.id',
  'sessions.workspaceId',
  'sessions.userId',
  'sessions.title',
  'sessions.archived',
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
  'sessions.scheduleId',
  'sessions.lastSeq',
  'sessions.activeAt',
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
    Partial<Pick<Session, 'id' | 'title' | 'ref' | 'forkedFrom' | 'scheduleId' | 'lastSeq'>>,
): Promise<Session> =>
  db
    .insertInto('sessions')
    .values({ id: randomUUIDv7(), ...fields })
    .returning(SESSION_COLUMNS)
    .executeTakeFirstOrThrow();

export const updateSession = (
  db: Db,
  id: string,
  changes: Partial<SessionSettings & Pick<Session, 'title' | 'archived'>>,
): Promise<Session> =>
  db
    .updateTable('sessions')
    .set({ ...changes, id })
    .where('id', '=', id)
    .returning(SESSION_COLUMNS)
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
    .innerJoin('users as u', (join) => join.on('u.id', '=', userId).on('u.removedAt', 'is', null))
    .leftJoin('memberships as m', (join) => join.onRef('m.workspaceId', '=', 'w.id').onRef('m.userId', '=', 'u.id'))
    .select([
      ...SESSION_COLUMNS,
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
    .where((eb) => eb.or({ userId: user.id, visibility: 'workspace' }))
    .$if(user.role !== 'admin', (query) =>
      query.where(
        'workspaceId',
        'in',
        db.selectFrom('memberships').select('workspaceId').where('userId', '=', user.id),
      ),
    );

export interface Watcher {
  sessionId: string;
  tokenId: string;
}

/** Those of the watchers who may still watch, each with the end of their session's log. */
export async function stillWatching(db: Db, watchers: readonly Watcher[]): Promise<(Watcher & { lastSeq: number })[]> {
  type Row = Watcher & SessionView['standing'] & Pick<Session, 'lastSeq' | 'visibility'> & { author: string };
  const { rows } = await sql<Row>`
    select distinct session_id, token_id, s.last_seq, s.visibility, s.user_id as author, tokens.user_id, m.role as membership,
      case when u.role = 'admin' and not 'admin' = any(scopes) then 'member' else u.role end as role
    from unnest(${watchers.map((one) => one.sessionId)}::uuid[], ${watchers.map((one) => one.tokenId)}::uuid[]) w(session_id, token_id)
    join sessions s on s.id = session_id
    join tokens on tokens.id = token_id and ${TOKEN_IS_LIVE}
    join users u on u.id = tokens.user_id
    left join memberships m on m.workspace_id = s.workspace_id and m.user_id = u.id`.execute(db);
  return rows.filter((row) => sessionRight(row, { userId: row.author, visibility: row.visibility }));
}
