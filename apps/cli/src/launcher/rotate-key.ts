import fs from 'node:fs';
import { messageOf } from '@muster/api';
import {
  atomically,
  type Db,
  isDatabaseKey,
  lockKey,
  migrate,
  reseal,
  Sealer,
  unknownMigrations,
  unopenedBy,
} from '@muster/db';
import { SEALED_COLUMNS } from '@muster/features/lists/queries';
import { DataDir } from '../data-dir.ts';
import { describeUnopened, factsOf, withDatabase } from '../database-facts.ts';
import { grouped, warn } from '../terminal.ts';
import { UserError } from '../user-error.ts';
import { checkOwner, claimDataDir } from './claim.ts';
import { finishRotation, keysOnDisk, makeNextKey, removeKeyFiles } from './key-file.ts';
import { MIN_KEY_CHARS, Secrets } from './secrets.ts';
import { clusterVersion } from './servers/postgres.ts';
import { startStandalonePostgres } from './servers/standalone-postgres.ts';
import { checkRestoreFinished } from './unfinished-restore.ts';

export interface RotateOptions {
  lost?: true;
}

async function checkDatabase(db: Db): Promise<void> {
  const { migrations, otherClients } = await factsOf(db);
  const [unknown] = unknownMigrations(migrations);
  if (!migrations.length) throw new UserError('The database has no Muster tables in the schema public.');
  // It may seal columns that this one does not know.
  if (unknown) throw new UserError(`A newer Muster has applied ${unknown}. Rotate the key with that one.`);
  if (otherClients)
    throw new UserError("The database is in use. Stop Muster's services, and whatever else is connected to it.");
}

async function checkEarlierKeys(tx: Db, earlier: Sealer[]): Promise<void> {
  for (const sealer of earlier) if (await isDatabaseKey(tx, sealer, SEALED_COLUMNS)) return;
  throw new UserError(
    'The key that this database was encrypted with is neither in secrets/secret-key nor in MUSTER_OLD_SECRET_KEY. Set MUSTER_OLD_SECRET_KEY to it. If it is lost, go on with --lost, and enter the secrets again.',
  );
}

/** The database changes in one transaction, and the key's file after it. Running it again finishes one that was cut short. */
async function rotate(db: Db, secrets: Secrets, { lost }: RotateOptions): Promise<void> {
  const given = process.env.MUSTER_SECRET_KEY;
  const old = process.env.MUSTER_OLD_SECRET_KEY;
  if (given && given.length < MIN_KEY_CHARS)
    throw new UserError(`MUSTER_SECRET_KEY must have at least ${MIN_KEY_CHARS} characters.`);
  await checkDatabase(db);
  await migrate(db);

  const { next, count } = await atomically(db, async (tx) => {
    await lockKey(tx);
    await checkDatabase(tx);
    await finishRotation(tx, secrets);
    if (given && (!old || old === given) && !lost && (await isDatabaseKey(tx, new Sealer(given), SEALED_COLUMNS)))
      throw new UserError(
        "MUSTER_SECRET_KEY is the database's key already. To change it, set it to the new key, and MUSTER_OLD_SECRET_KEY to the present one.",
      );
    const earlier = [old, ...keysOnDisk(secrets), given].flatMap((key) => (key ? new Sealer(key) : []));
    if (!lost) await checkEarlierKeys(tx, earlier);
    const next = new Sealer(given || makeNextKey(secrets));
    return { next, count: await reseal(tx, earlier, next, SEALED_COLUMNS) };
  });
  if (given) removeKeyFiles(secrets);
  else await finishRotation(db, secrets);

  const unopened = describeUnopened(await unopenedBy(db, next, SEALED_COLUMNS));
  if (unopened) warn([`These are under a key that was not given, and must be entered again: ${unopened}.`]);
  console.log(
    `Sealed ${grouped(count)} values with the new key, which is ${given ? 'in MUSTER_SECRET_KEY. Start Muster with that' : 'in secrets/secret-key. Start Muster again'}.`,
  );
}

export const rotateKeyAt = (url: string, secrets: Secrets, options: RotateOptions): Promise<void> =>
  withDatabase(url, (db) => {
    checkRestoreFinished(secrets.folder);
    return rotate(db, secrets, options);
  }).catch((error) => {
    throw error instanceof UserError ? error : new UserError(`The rotation failed: ${messageOf(error)}. Run it again.`);
  });

export async function rotateKey(options: RotateOptions & { dataDir: string }): Promise<void> {
  const data = new DataDir(options.dataDir);
  const secrets = new Secrets(data.at('secrets'));
  const named = process.env.MUSTER_DATABASE_URL;
  // Separate services have no folder of secrets.
  if (!fs.existsSync(secrets.folder)) {
    if (named && process.env.MUSTER_SECRET_KEY) return rotateKeyAt(named, secrets, options);
    throw new UserError(
      `No Muster has its secrets in ${data.root}. Name its folder with --data-dir, or set MUSTER_DATABASE_URL and MUSTER_SECRET_KEY.`,
    );
  }
  checkOwner(data);
  using _claim = await claimDataDir(data, 'Stop that one first.');
  if (named) return await rotateKeyAt(named, secrets, options);
  if (!clusterVersion(data))
    throw new UserError(`${data.root} has no database of its own. Name Muster's with MUSTER_DATABASE_URL.`);
  await using postgres = await startStandalonePostgres(data, secrets);
  await rotateKeyAt(postgres.url, secrets, options);
}
