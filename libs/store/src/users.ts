import { createHash, randomUUIDv7 } from 'node:crypto';
import type { Page, PageRequest, Role, Token, User } from '@muster/contracts';
import { sql } from 'kysely';
import { atomically, type Db } from './database.ts';
import { byId, FIRST_ID, toPage } from './paging.ts';

const TOKEN_COLUMNS = ['id', 'userId', 'name', 'createdAt'] as const;

// Tokens are long and random, so a fast hash is enough.
const hashOf = (token: string): Buffer => createHash('sha256').update(token).digest();

export const createUser = (db: Db, user: { name: string; role: Role }): Promise<User> =>
  db
    .insertInto('users')
    .values({ id: randomUUIDv7(), ...user })
    .returningAll()
    .executeTakeFirstOrThrow();

export const findUser = (db: Db, id: string): Promise<User | undefined> =>
  db.selectFrom('users').selectAll().where('id', '=', id).executeTakeFirst();

export const findUserByToken = (db: Db, token: string): Promise<User | undefined> =>
  db
    .selectFrom('tokens')
    .innerJoin('users', 'users.id', 'tokens.userId')
    .selectAll('users')
    .where('hash', '=', hashOf(token))
    .executeTakeFirst();

export async function listUsers(db: Db, { limit, cursor = FIRST_ID }: PageRequest): Promise<Page<User>> {
  const query = db.selectFrom('users').selectAll().where('id', '>', cursor).orderBy('id');
  return toPage(await query.limit(limit + 1).execute(), limit, byId);
}

export const createToken = (db: Db, userId: string, name: string, token: string): Promise<Token> =>
  db
    .insertInto('tokens')
    .values({ id: randomUUIDv7(), userId, name, hash: hashOf(token) })
    .returning(TOKEN_COLUMNS)
    .executeTakeFirstOrThrow();

export async function listTokens(
  db: Db,
  userId: string,
  { limit, cursor = FIRST_ID }: PageRequest,
): Promise<Page<Token>> {
  const query = db.selectFrom('tokens').select(TOKEN_COLUMNS).where('userId', '=', userId).where('id', '>', cursor);
  return toPage(
    await query
      .orderBy('id')
      .limit(limit + 1)
      .execute(),
    limit,
    byId,
  );
}

export async function deleteToken(db: Db, userId: string, id: string): Promise<boolean> {
  const result = await db.deleteFrom('tokens').where('userId', '=', userId).where('id', '=', id).executeTakeFirst();
  return result.numDeletedRows > 0n;
}

/** Makes the first admin if there is none, and makes `token` theirs in place of any other of that name. */
export function setFirstAdminToken(db: Db, name: string, token: string): Promise<void> {
  return atomically(db, async (tx) => {
    await sql`select pg_advisory_xact_lock(hashtext('muster first admin'))`.execute(tx);
    if (await findUserByToken(tx, token)) return;
    const first = await tx.selectFrom('users').selectAll().where('role', '=', 'admin').orderBy('id').executeTakeFirst();
    const admin = first ?? (await createUser(tx, { name: 'admin', role: 'admin' }));
    await tx.deleteFrom('tokens').where('userId', '=', admin.id).where('name', '=', name).execute();
    await createToken(tx, admin.id, name, token);
  });
}
