import { randomUUIDv7 } from 'node:crypto';
import { type Page, type PageRequest, Refusal, type User } from '@muster/contracts';
import { sql } from 'kysely';
import { atomically, type Db, isTaken, lockRow } from '../database.ts';
import { byId, FIRST_ID, toPage } from '../paging.ts';
import { NOW } from '../time.ts';
import { findSsoDeadline } from './sso-deadlines.ts';

type UserChanges = Partial<Pick<User, 'name' | 'role' | 'email'>>;

function explainTakenEmail(error: unknown): never {
  if (!isTaken(error)) throw error;
  throw new Refusal('conflict', 'email: another user has this address, perhaps a removed one.');
}

export const createUser = (db: Db, user: Pick<User, 'name' | 'role' | 'kind'> & UserChanges): Promise<User> =>
  db
    .insertInto('users')
    .values({ id: randomUUIDv7(), ...user })
    .returningAll()
    .executeTakeFirstOrThrow()
    .catch(explainTakenEmail);

/** Not one who was removed. */
export const findUser = (db: Db, id: string): Promise<User | undefined> =>
  db.selectFrom('users').selectAll().where('id', '=', id).where('removedAt', 'is', null).executeTakeFirst();

/** Also one who was removed. */
export const findUserByEmail = (db: Db, email: string): Promise<User | undefined> =>
  db.selectFrom('users').selectAll().where('email', '=', email).executeTakeFirst();

export async function listUsers(
  db: Db,
  { limit, cursor = FIRST_ID, withRemoved }: PageRequest & { withRemoved: boolean },
): Promise<Page<User>> {
  let query = db.selectFrom('users').selectAll().where('id', '>', cursor).orderBy('id');
  if (!withRemoved) query = query.where('removedAt', 'is', null);
  return toPage(await query.limit(limit + 1).execute(), limit, byId);
}

export const allNames = async (db: Db, table: 'users' | 'billedWorkspaces'): Promise<Map<string, string>> =>
  new Map((await db.selectFrom(table).select(['id', 'name']).execute()).map(({ id, name }) => [id, name]));

/** The people who are admins, oldest first. Nobody else can change who they are until the transaction ends. */
export async function lockAdmins(tx: Db): Promise<User[]> {
  await sql`select pg_advisory_xact_lock(hashtext('muster admins'))`.execute(tx);
  return tx
    .selectFrom('users')
    .selectAll()
    .where((eb) => eb.and({ role: 'admin', kind: 'person', removedAt: null }))
    .orderBy('id')
    .execute();
}

/** The admins come first, as in a removal, or the two could wait for each other. */
export async function lockUser(tx: Db, id: string): Promise<User | undefined> {
  await lockAdmins(tx);
  await lockRow(tx, 'users', id);
  return findUser(tx, id);
}

/** One who has missed their time for single sign-on may have left, so does not count. */
export async function isLastAdmin(tx: Db, id: string): Promise<boolean> {
  const admins: User[] = [];
  for (const admin of await lockAdmins(tx)) if (!(await findSsoDeadline(tx, admin.id)).isOverdue) admins.push(admin);
  return admins.length === 1 && admins[0]?.id === id;
}

/** A link would otherwise outlive the right to make it. */
async function endAdminRights(tx: Db, id: string): Promise<void> {
  if (await isLastAdmin(tx, id))
    throw new Refusal('conflict', 'This is the last admin. Make another person an admin first.');
  await tx.deleteFrom('invitations').where('createdBy', '=', id).execute();
  await tx.deleteFrom('signInLinks').where('createdBy', '=', id).execute();
}

export function updateUser(db: Db, id: string, changes: UserChanges): Promise<User> {
  return atomically(db, async (tx) => {
    if (changes.role && changes.role !== 'admin') await endAdminRights(tx, id);
    return tx
      .updateTable('users')
      .set({ ...changes, id })
      .where('id', '=', id)
      .returningAll()
      .executeTakeFirstOrThrow()
      .catch(explainTakenEmail);
  });
}

export function removeUser(db: Db, id: string): Promise<void> {
  return atomically(db, async (tx) => {
    await endAdminRights(tx, id);
    await sql`delete from mcp_links where signer = ${id}`.execute(tx);
    await tx.updateTable('users').set({ removedAt: NOW }).where('id', '=', id).execute();
    await tx.updateTable('tokens').set({ revokedAt: NOW }).where('userId', '=', id).execute();
    // Those that ask or deny protect the workspace, and stay.
    await tx.deleteFrom('rules').where('createdBy', '=', id).where('effect', '=', 'allow').execute();
    for (const table of ['memberships', 'habits', 'passwords', 'signInLinks', 'deviceLogins'] as const)
      await tx.deleteFrom(table).where('userId', '=', id).execute();
    // The migrations make these tables whichever features are built in, and what is personal in them goes with its owner.
    await sql`delete from mcp_servers where user_id = ${id}`.execute(tx);
    await sql`delete from shelves where user_id = ${id}`.execute(tx);
  });
}

export const restoreUser = (db: Db, id: string): Promise<User | undefined> =>
  db.updateTable('users').set({ removedAt: null }).where('id', '=', id).returningAll().executeTakeFirst();

export const findPasswordHash = async (db: Db, userId: string): Promise<string | undefined> =>
  (await db.selectFrom('passwords').select('hash').where('userId', '=', userId).executeTakeFirst())?.hash;

export async function savePasswordHash(db: Db, userId: string, hash: string): Promise<void> {
  await db
    .insertInto('passwords')
    .values({ userId, hash })
    .onConflict((conflict) => conflict.column('userId').doUpdateSet({ hash }))
    .execute();
}
