import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '@muster/api';
import type { BlobStore } from '@muster/blobs';
import { MARKS, migrate, RESTORE_MARK, renewInstallation, UNFINISHED_RESTORE } from '@muster/db';
import { sql } from 'kysely';
import { DataDir } from '../data-dir.ts';
import { type DatabaseFacts, factsOf, withDatabase } from '../database-facts.ts';
import { diskAt, formatBytes } from '../disk.ts';
import { bucketSettings, storeOf } from '../launcher/blob-store.ts';
import { checkOwner, claimDataDir } from '../launcher/claim.ts';
import { Secrets, writeAtomically } from '../launcher/secrets.ts';
import { clusterVersion } from '../launcher/servers/postgres.ts';
import { startStandalonePostgres } from '../launcher/servers/standalone-postgres.ts';
import { restoreMarker } from '../launcher/unfinished-restore.ts';
import { grouped } from '../terminal.ts';
import { UserError } from '../user-error.ts';
import { adoptBackupKey, findBackupKey, readBackupKey } from './backup-key.ts';
import { copyBlobs } from './copy-blobs.ts';
import { takeEmptyPrefix } from './empty-prefix.ts';
import { type Ended, endOpenWork } from './end-open-work.ts';
import { FOLDERS, isBackedUp, SECRET_KEY } from './layout.ts';
import { PgTools } from './pg-tools.ts';
import { type Backup, readArchive } from './read-archive.ts';
import { Staging } from './staging.ts';
import { giveToOwners, snapshotCopies } from './working-copies.ts';

export interface RestoreOptions {
  dataDir: string;
  force?: true;
  check?: true;
  key?: string;
}

const hasData = (data: DataDir): boolean =>
  clusterVersion(data) !== undefined ||
  fs.existsSync(data.at('secrets', SECRET_KEY)) ||
  FOLDERS.some((name) => fs.readdirSync(data.at(name)).some((child) => isBackedUp(`${name}/${child}`)));

const markUnfinished = (data: DataDir): void => writeAtomically(restoreMarker(data.at('secrets')), '');

const factsAt = (url: string): Promise<DatabaseFacts> =>
  withDatabase(url, factsOf).catch((error) => {
    throw new UserError(`Cannot use the database: ${messageOf(error)}`);
  });

async function checkNamedDatabase(url: string, { manifest }: Backup, force: boolean): Promise<void> {
  const { major, tables, otherClients } = await factsAt(url);
  const database = 'The database at MUSTER_DATABASE_URL';
  if (otherClients)
    throw new UserError(`${database} is in use. Stop Muster's services, and whatever else is connected to it.`);
  if (tables && !force)
    throw new UserError(`${database} has tables. Name an empty one, or replace them all with --force.`);
  if (major < manifest.postgres)
    throw new UserError(`${database} is Postgres ${major}, and the backup needs ${manifest.postgres} or later.`);
}

function checkFolder(data: DataDir, { secretKey, bytes }: Backup, force: boolean): void {
  if (hasData(data) && !force)
    throw new UserError(
      `${data.root} has data. Choose another folder with --data-dir, or replace it all with --force.`,
    );
  if (process.env.MUSTER_SECRET_KEY && process.env.MUSTER_SECRET_KEY !== secretKey)
    throw new UserError(
      "MUSTER_SECRET_KEY is not the backup's key, and would open none of its secrets. Unset it, also for Muster.",
    );
  const { freeBytes } = diskAt(data.at('copies'));
  if (freeBytes < bytes)
    throw new UserError(
      `The backup needs at least ${formatBytes(bytes)}, and ${data.root} has ${formatBytes(freeBytes)} free.`,
    );
}

/** Muster's own Postgres gets a new cluster, made apart. So the old one may be damaged, and is still there if this fails. */
async function restoreDatabase(
  data: DataDir,
  staging: Staging,
  store: BlobStore,
  { manifest }: Backup,
  signal: AbortSignal,
): Promise<{ ended: Ended; mark: string }> {
  const named = process.env.MUSTER_DATABASE_URL;
  const secrets = new Secrets(data.at('secrets'));
  await using own = named ? undefined : await startStandalonePostgres(staging.scratch, secrets, [manifest.postgres, 0]);
  const url = own?.url ?? named ?? '';
  using tools = await PgTools.for(url, (await factsAt(url)).major, signal);
  await tools.load(staging.dumpFile, () => named && markUnfinished(data));
  return await withDatabase(url, async (db) => {
    await migrate(db);
    const ended = await endOpenWork(db, manifest.createdAt);
    if (!store.folder)
      await staging.handOverBlobs(async (unpacked) => {
        await snapshotCopies(db, unpacked, signal);
        await copyBlobs({ folder: unpacked.at('blobs'), bucket: store, scratch: unpacked.root, signal }, 'bucket');
      });
    const mark = await renewInstallation(db, store);
    await sql`drop table ${sql.table(UNFINISHED_RESTORE)}`.execute(db);
    return { ended, mark };
  }).catch((error) => {
    throw new UserError(`The restore failed: ${messageOf(error)} Run it again with --force.`);
  });
}

function report(
  data: DataDir | undefined,
  store: BlobStore,
  { manifest, files }: Backup,
  { turns, schedules }: Ended,
): void {
  const isNamed = Boolean(process.env.MUSTER_DATABASE_URL);
  const place = isNamed ? 'at MUSTER_DATABASE_URL' : "in that folder's own Postgres";
  const kept = store.folder
    ? `Its key and ${grouped(files)} files are in ${data?.root}`
    : `Its files are in ${store.location}${data ? `, its key is in ${data.root}` : ''}`;
  console.log(`Restored the backup of ${manifest.createdAt}. ${kept}, and its database is ${place}.`);
  if (turns.length)
    console.log(
      'These turns were open then, and may have gone on since. They are cancelled, so that nothing runs twice:',
    );
  for (const { id, sessionId } of turns) console.log(`  turn ${id} of session ${sessionId}`);
  if (schedules.length)
    console.log(
      'These schedules are paused, since they may have run after the backup. Their owners are told, and `muster schedule resume` or `muster trigger resume` starts one again:',
    );
  for (const { id, name } of schedules) console.log(`  schedule ${name} (${id})`);
  if (isNamed)
    console.log('If the services have Postgres roles of their own, `muster migrate` gives them their grants again.');
  console.log(`Start Muster${data ? ' on that folder' : ''}, and check it with \`muster doctor\`.`);
}

export async function restore(file: string, options: RestoreOptions, signal: AbortSignal): Promise<void> {
  if (fs.statSync(file, { throwIfNoEntry: false })?.isFile() !== true)
    throw new UserError(`There is no file ${file}. Name one that \`muster backup\` made.`);
  const chosen = new DataDir(options.dataDir);
  const given = options.key && readBackupKey(options.key === '-' ? 0 : options.key);
  const key = { identity: given || findBackupKey(chosen), passphrase: process.env.MUSTER_SECRET_KEY };
  const backup = await readArchive(file, key, signal);
  if (options.check) {
    const { createdAt, postgres } = backup.manifest;
    return console.log(
      `The backup of ${createdAt} is whole: a database of Postgres ${postgres}, and ${grouped(backup.files)} files (${formatBytes(backup.bytes)} unpacked).`,
    );
  }

  const force = options.force ?? false;
  const named = process.env.MUSTER_DATABASE_URL;
  const store = await storeOf(chosen, bucketSettings());
  // Where the settings name the database, the bucket and the key, nothing is left for a data folder to hold.
  const needsNoFolder = !store.folder && named && process.env.MUSTER_SECRET_KEY && !fs.existsSync(chosen.at('secrets'));
  using temporary = needsNoFolder ? fs.mkdtempDisposableSync(join(tmpdir(), 'muster-restore-')) : undefined;
  const data = temporary ? new DataDir(temporary.path) : chosen;
  checkOwner(data);
  if (data.holds(file))
    throw new UserError(`${file} is in the data folder, where the restore could remove it. Move it out first.`);
  using _claim = await claimDataDir(data, 'Stop that one first.');
  checkFolder(data, backup, force);
  if (named) await checkNamedDatabase(named, backup, force);
  if (!store.folder) await takeEmptyPrefix(store, RESTORE_MARK);

  using staging = new Staging(data);
  if ((await staging.unpack(file, key, signal)).checksums !== backup.checksums)
    throw new UserError(`${file} changed while it was read. Try again.`);
  const { ended, mark } = await restoreDatabase(data, staging, store, backup, signal);

  markUnfinished(data);
  staging.moveIn();
  if (!store.folder) giveToOwners(data);
  writeAtomically(data.at('secrets', SECRET_KEY), `${backup.secretKey}\n`);
  if (backup.adminToken) writeAtomically(data.adminTokenFile, `${backup.adminToken}\n`);
  else fs.rmSync(data.adminTokenFile, { force: true });
  if (given) adoptBackupKey(data, given);
  spawnSync('sync', ['-f', ...FOLDERS.map((name) => data.at(name))], { stdio: 'ignore' });
  fs.rmSync(restoreMarker(data.at('secrets')));
  // The first service marks a folder, as the user that it runs as.
  if (!store.folder) await store.put(MARKS.installation, `${mark}\n`);
  report(temporary ? undefined : data, store, backup, ended);
}
