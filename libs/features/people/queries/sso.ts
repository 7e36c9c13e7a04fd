import type { SsoConfig, User } from '@muster/contracts';
import { atomically, type Db, liftSsoDeadlines, startSsoDeadlines } from '@muster/db';
import { sql } from 'kysely';

export interface StoredSso {
  config: SsoConfig;
  sealedSecret: Buffer | null;
}

/** Who someone is at an identity provider. */
export interface Identity {
  issuer: string;
  subject: string;
}

export async function findSso(db: Db): Promise<StoredSso | undefined> {
  const row = await db.selectFrom('sso').select(['config', 'sealedSecret']).executeTakeFirst();
  // 0.1.0 stored no domains.
  return row && { ...row, config: { ...row.config, domains: row.config.domains ?? [] } };
}

/** The table, since it may have no row yet. */
export async function lockSso(tx: Db): Promise<StoredSso | undefined> {
  await sql`lock sso in share row exclusive mode`.execute(tx);
  return findSso(tx);
}

export async function saveSso(db: Db, { config, sealedSecret }: StoredSso): Promise<void> {
  const row = { config: JSON.stringify(config), sealedSecret };
  await atomically(db, async (tx) => {
    await tx
      .insertInto('sso')
      .values(row)
      .onConflict((conflict) => conflict.constraint('sso_pkey').doUpdateSet(row))
      .execute();
    await startSsoDeadlines(tx);
  });
}

export async function deleteSso(db: Db): Promise<void> {
  await atomically(db, async (tx) => {
    await tx.deleteFrom('sso').execute();
    await liftSsoDeadlines(tx);
  });
}

/** Also one who was removed. */
export const findUserByIdentity = (db: Db, identity: Identity): Promise<User | undefined> =>
  db
    .selectFrom('identities')
    .innerJoin('users', 'users.id', 'userId')
    .selectAll('users')
    .where((eb) => eb.and({ ...identity }))
    .executeTakeFirst();

export const identitiesOf = (db: Db, userId: string): Promise<Identity[]> =>
  db.selectFrom('identities').select(['issuer', 'subject']).where('userId', '=', userId).execute();

export async function addIdentity(db: Db, userId: string, identity: Identity): Promise<void> {
  await db
    .insertInto('identities')
    .values({ ...identity, userId })
    .execute();
}
