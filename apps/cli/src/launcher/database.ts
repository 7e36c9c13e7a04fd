import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@muster/api';
import {
  type DatabaseService,
  type Db,
  isDatabaseAway,
  type Login,
  type MigrateOptions,
  migrate,
  provisionRoles,
  requireDatabaseKey,
  requireFinishedRestore,
  Sealer,
  setFirstAdminToken,
} from '@muster/db';
import { AFTER_MIGRATING, SEALED_COLUMNS } from '@muster/features/lists/queries';
import { withDatabase } from '../database-facts.ts';
import { UserError } from '../user-error.ts';
import { finishRotation } from './key-file.ts';
import { MIN_KEY_CHARS, type Secrets } from './secrets.ts';

// Muster's own Postgres may first have to recover from a crash.
const CONNECT_TIMEOUT_MS = { own: 120_000, named: 5000 };

/** Tries again while Postgres is away. */
export async function retryWhileDatabaseIsDown<Result>(
  kind: 'own' | 'named',
  attempt: () => Promise<Result>,
): Promise<Result> {
  for (const deadline = Date.now() + CONNECT_TIMEOUT_MS[kind]; ; await sleep(50)) {
    try {
      return await attempt();
    } catch (error) {
      if (!isDatabaseAway(error) || Date.now() > deadline) throw error;
    }
  }
}

export interface Preparation extends Pick<MigrateOptions, 'waitMs'> {
  url: string;
  kind: 'own' | 'named';
  /** A service without one uses the owner's role. */
  loginOf(service: DatabaseService): Login | undefined;
}

/** Migrates, gives the services' roles their grants, and then hands the database and those roles on. */
export async function upgradeDatabase(
  { url, kind, loginOf, ...options }: Preparation,
  then: (db: Db, roles: string[]) => Promise<void> | void,
): Promise<void> {
  const onWait = (why: string): void => console.error(`Waiting: ${why}`);
  await withDatabase(url, async (db) => {
    await retryWhileDatabaseIsDown(kind, () => requireFinishedRestore(db));
    await retryWhileDatabaseIsDown(kind, () => migrate(db, { ...options, onWait }));
    const roles = await provisionRoles(db, loginOf);
    for (const step of AFTER_MIGRATING) await step(db);
    await then(db, roles);
  }).catch((error) => {
    throw new UserError(
      `Cannot prepare the database${kind === 'named' ? ' at MUSTER_DATABASE_URL' : ''}: ${messageOf(error)}`,
    );
  });
}

/** The same where Muster keeps the secrets. It also checks the key, and makes the first admin. */
export const prepareDatabase = (preparation: Preparation, secrets: Secrets): Promise<void> =>
  upgradeDatabase(preparation, async (db) => {
    await finishRotation(db, secrets);
    // No service would start with it, so it must not become the database's.
    if (secrets.secretKey.length < MIN_KEY_CHARS)
      throw new Error(`MUSTER_SECRET_KEY or secrets/secret-key must have at least ${MIN_KEY_CHARS} characters.`);
    await requireDatabaseKey(db, new Sealer(secrets.secretKey), SEALED_COLUMNS);
    // One that was revoked stays so, and the folder gets a new one.
    while (!(await setFirstAdminToken(db, 'secrets/admin-token', secrets.adminToken))) secrets.forgetAdminToken();
  });
