import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { messageOf } from '@muster/api';
import { type BlobStore, BucketSettings, exportBlobs } from '@muster/blobs';
import {
  type Db,
  hasOwnMark,
  isBehindPooler,
  isDatabaseKey,
  placeOfBlobs,
  requireFinishedRestore,
  Sealer,
  whileBackingUp,
} from '@muster/db';
import { SEALED_COLUMNS } from '@muster/features/lists/queries';
import { DataDir } from '../data-dir.ts';
import { factsOf, withDatabase } from '../database-facts.ts';
import { formatBytes } from '../disk.ts';
import { bucketSettings, storeOf } from '../launcher/blob-store.ts';
import { checkOwner, claimDataDir, runningIn } from '../launcher/claim.ts';
import { keysOnDisk } from '../launcher/key-file.ts';
import { Secrets } from '../launcher/secrets.ts';
import { clusterVersion } from '../launcher/servers/postgres.ts';
import { startStandalonePostgres } from '../launcher/servers/standalone-postgres.ts';
import { checkRestoreFinished } from '../launcher/unfinished-restore.ts';
import { grouped, warn } from '../terminal.ts';
import { UserError } from '../user-error.ts';
import { backupKeyOf, isBackupKeyUnsaved, SAVE_KEY, UNSAVED_KEY } from './backup-key.ts';
import type { ArchiveKey } from './encryption.ts';
import {
  ADMIN_TOKEN,
  DATABASE,
  FOLDERS,
  FORMAT,
  type Item,
  MANIFEST,
  type Manifest,
  quotePath,
  SECRET_KEY,
} from './layout.ts';
import { PgTools } from './pg-tools.ts';
import { ScratchFile } from './scratch-file.ts';
import { walk } from './walk.ts';
import { fileItem, textItem, writeArchive } from './write-archive.ts';

const SHOWN_GAPS = 20;

export interface BackupOptions {
  dataDir: string;
  force?: true;
}

function destination(named: string, data: DataDir, force: boolean): string {
  const isFolder = named.endsWith('/') || fs.statSync(named, { throwIfNoEntry: false })?.isDirectory();
  const file = resolve(
    named,
    isFolder ? `muster-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}.tar.gz.age` : '',
  );
  if (!fs.existsSync(dirname(file))) throw new UserError(`There is no folder ${dirname(file)}.`);
  if (data.holds(dirname(file)))
    throw new UserError(`${file} is in the data folder, and would be lost with it. Choose another place.`);
  const there = fs.lstatSync(file, { throwIfNoEntry: false });
  if (there && !there.isFile()) throw new UserError(`${file} is not an ordinary file. Name a file or a folder.`);
  if (there && !force)
    throw new UserError(`${file} is already there. Choose another name, or replace it with --force.`);
  return file;
}

/** The database of the Muster that runs here; else the one that is named; else the folder's own, started for the purpose. */
async function findDatabaseUrl(data: DataDir, secrets: Secrets, held: AsyncDisposableStack): Promise<string> {
  const running = runningIn(data);
  if (running && !running.databaseUrl) throw new UserError('Muster is still starting. Try again when it is ready.');
  const named = process.env.MUSTER_DATABASE_URL;
  // pg_dump has to go around a pooler.
  if (named && running?.databaseUrl && (await withDatabase(running.databaseUrl, isBehindPooler))) return named;
  const url = running?.databaseUrl || named;
  if (url) return url;
  checkOwner(data);
  if (!clusterVersion(data))
    throw new UserError(`${data.root} has no database of its own. Name Muster's with MUSTER_DATABASE_URL.`);
  held.use(await claimDataDir(data, 'Try again when that has ended.'));
  return held.use(await startStandalonePostgres(data, secrets)).url;
}

/** With the wrong store, a backup would look whole and have no files. */
async function checkStore(db: Db, store: BlobStore): Promise<void> {
  const place = await placeOfBlobs(db);
  const isRight = store.folder ? place === 'folder' : place !== 'folder' && (await hasOwnMark(db, store));
  if (!isRight)
    throw new UserError(
      `This Muster's blobs are in ${place === 'folder' ? 'its data folder' : place}, and not in ${store.location}. Set MUSTER_S3_URL as it is set for Muster.`,
    );
  if (store.folder) await hasOwnMark(db, store);
}

async function inspectDatabase(
  db: Db,
  store: BlobStore,
  keys: string[],
): Promise<{ secretKey: string | undefined; manifest: Manifest; warnings: string[] }> {
  const { major, migrations } = await factsOf(db);
  if (!migrations.length) throw new UserError('The database has no Muster tables in the schema public.');
  await requireFinishedRestore(db);
  await checkStore(db, store);
  let secretKey: string | undefined;
  for (const key of keys) if (await isDatabaseKey(db, new Sealer(key), SEALED_COLUMNS)) secretKey ??= key;
  const workspaces = await db.selectFrom('workspaces').select('source').execute();
  const folders = new Set(workspaces.flatMap(({ source }) => (source.kind === 'folder' ? source.path : [])));
  const warnings = [
    !secretKey &&
      "The encryption key in this backup is not the database's, and opens none of its secrets. If Muster runs with a MUSTER_SECRET_KEY, set that here too, and back up again.",
    folders.size &&
      `Folder workspaces lie outside the data folder, so these are not in the backup: ${[...folders].join(', ')}`,
  ];
  return {
    secretKey,
    manifest: { format: FORMAT, createdAt: new Date().toISOString(), postgres: major, migrations },
    warnings: warnings.filter((warning) => typeof warning === 'string'),
  };
}

/** The file has its name only once it is whole and on disk. */
async function publish(file: string, items: Iterable<Item>, key: ArchiveKey, signal: AbortSignal): Promise<void> {
  const partial = `${file}.${process.pid}.partial`;
  try {
    await writeArchive(
      items,
      fs.createWriteStream('', { fd: fs.openSync(partial, 'wx', 0o600), flush: true }),
      key,
      signal,
    );
    fs.renameSync(partial, file);
    await using folder = await fs.promises.open(dirname(file));
    await folder.sync().catch(() => {
      // Not every file system can sync a folder, and the file itself has been synced.
    });
  } finally {
    fs.rmSync(partial, { force: true });
  }
}

export async function backup(named: string, options: BackupOptions, signal: AbortSignal): Promise<void> {
  const data = new DataDir(options.dataDir);
  const running = runningIn(data);
  const store = await storeOf(data, running ? (running.bucket ?? BucketSettings.parse({})) : bucketSettings());
  const [folder] = ['secrets', 'copies'].filter((name) => fs.statSync(data.at(name), { throwIfNoEntry: false }));
  if (folder) fs.accessSync(data.at(folder), fs.constants.R_OK);
  else if (store.folder)
    throw new UserError(
      `No Muster has its data in ${data.root}. Name its folder with --data-dir, or its bucket with MUSTER_S3_URL.`,
    );
  checkRestoreFinished(data.at('secrets'));
  const file = destination(named, data, options.force ?? false);
  const secrets = new Secrets(data.at('secrets'));
  const key = secrets.findSecretKey();
  const adminToken = secrets.find(ADMIN_TOKEN);
  if (!key) throw new UserError(`${data.root} holds no encryption key. Set MUSTER_SECRET_KEY as it is set for Muster.`);
  // Separate services have no folder of secrets, and their operator keeps their key already.
  const archiveKey = fs.existsSync(secrets.folder) ? { identity: await backupKeyOf(data) } : { passphrase: key };

  await using held = new AsyncDisposableStack();
  const dump = held.use(new ScratchFile(dirname(file)));
  const url = await findDatabaseUrl(data, secrets, held);
  const {
    secretKey = key,
    manifest,
    warnings,
  } = await withDatabase(url, (db) => inspectDatabase(db, store, [key, ...keysOnDisk(secrets)])).catch((error) => {
    throw error instanceof UserError ? error : new UserError(`Cannot back up: ${messageOf(error)}`);
  });
  using tools = await PgTools.for(url, manifest.postgres, signal);
  // With a bucket, the runners' disks are caches. Its blobs are not encrypted, so they stay off the backups' disk.
  const exported = store.folder ? undefined : held.use(fs.mkdtempDisposableSync(join(tmpdir(), 'muster-backup-'))).path;
  const folders = exported ? { blobs: exported } : Object.fromEntries(FOLDERS.map((name) => [name, data.at(name)]));

  let files = 0;
  let gaps = 0;
  const onGap = (path: string, why: string): void => {
    if (++gaps <= SHOWN_GAPS) warnings.push(`${quotePath(path)} ${why}.`);
  };
  function* items(): Generator<Item> {
    yield textItem(MANIFEST, JSON.stringify(manifest, null, 2));
    yield fileItem(DATABASE, dump.size, dump.chunks());
    yield textItem(SECRET_KEY, secretKey);
    if (adminToken) yield textItem(ADMIN_TOKEN, adminToken);
    for (const [name, root] of Object.entries(folders)) {
      for (const item of walk(root, name, onGap)) {
        if (item.entry.type !== 'directory') files++;
        yield item;
      }
    }
  }
  await withDatabase(url, (db) =>
    whileBackingUp(db, async (isHeld) => {
      // The database goes first, so that the files are no older than the log that speaks of them.
      await tools.dump((chunks) => dump.fill(chunks));
      if (exported) await exportBlobs(store, exported, () => signal.throwIfAborted());
      await publish(file, items(), archiveKey, signal);
      if (!(await isHeld()))
        warnings.push('The connection to Postgres broke, so a session that was deleted meanwhile may lack its files.');
    }),
  );

  warn([
    ...warnings,
    ...(gaps > SHOWN_GAPS ? [`${grouped(gaps - SHOWN_GAPS)} more files changed or are left out.`] : []),
    ...(isBackupKeyUnsaved(data) ? [`${UNSAVED_KEY} ${SAVE_KEY}`] : []),
  ]);
  console.log(
    `Backed up the database, the encryption key and ${grouped(files)} files to ${file} (${formatBytes(fs.statSync(file).size)}).`,
  );
  console.log(
    `It is encrypted. To restore it you need ${archiveKey.identity ? 'the key that `muster backup-key` prints' : 'this MUSTER_SECRET_KEY'}, and nothing else.`,
  );
}
