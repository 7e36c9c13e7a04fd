import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@muster/api';
import {
  isDatabaseAway,
  migrate,
  openDatabase,
  provisionRoles,
  requireDatabaseKey,
  roleOf,
  Sealer,
  setFirstAdminToken,
} from '@muster/db';
import { AFTER_MIGRATING, SEALED_COLUMNS } from '@muster/features/lists/queries';
import { factsOf, unknownMigrations } from '../database-facts.ts';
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

/** Migrates, checks the key, and makes the first admin. On Muster's own Postgres it also makes each service's role. */
export async function prepareDatabase(url: string, secrets: Secrets, kind: 'own' | 'named'): Promise<void> {
  const db = openDatabase(url, () => {});
  try {
    const [unknown] = unknownMigrations((await retryWhileDatabaseIsDown(kind, () => factsOf(db))).migrations);
    if (unknown)
      throw new Error(`a newer Muster has applied ${unknown}. Update this one, or restore a backup from before.`);
    await retryWhileDatabaseIsDown(kind, () => migrate(db));
    await finishRotation(db, secrets);
    // No service would start with it, so it must not become the database's.
    if (secrets.secretKey.length < MIN_KEY_CHARS)
      throw new Error(`MUSTER_SECRET_KEY or secrets/secret-key must have at least ${MIN_KEY_CHARS} characters.`);
    await requireDatabaseKey(db, new Sealer(secrets.secretKey), SEALED_COLUMNS);
    for (const step of AFTER_MIGRATING) await step(db);
    if (kind === 'own') await provisionRoles(db, (service) => secrets.password('postgres', roleOf(service)));
    // One that was revoked stays so, and the folder gets a new one.
    while (!(await setFirstAdminToken(db, 'secrets/admin-token', secrets.adminToken))) secrets.forgetAdminToken();
  } catch (error) {
    throw new UserError(
      `Cannot prepare the database${kind === 'named' ? ' at MUSTER_DATABASE_URL' : ''}: ${messageOf(error)}`,
    );
  } finally {
    await db.destroy();
  }
}
