import fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { messageOf } from '@muster/api';
import { type Db, isBehindPooler, isDatabaseKey, Sealer } from '@muster/db';
import { SEALED_COLUMNS } from '@muster/features/lists/queries';
import { DataDir } from '../data-dir.ts';
import { factsOf, withDatabase } from '../database-facts.ts';
import { formatBytes } from '../disk.ts';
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
  if (`${fs.realpathSync(dirname(file))}/`.startsWith(`${fs.realpathSync(data.root)}/`))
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

async function inspectDatabase(
  db: Db,
  keys: string[],
): Promise<{ secretKey: string | undefined; manifest: Manifest; warnings: string[] }> {
  const { major, migrations } = await factsOf(db);
  if (!migrations.length) throw new UserError('The database has no Muster tables in the schema public.');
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
  if (!fs.statSync(data.at('secrets'), { throwIfNoEntry: false }) && !fs.existsSync(data.at('copies')))
    throw new UserError(`No Muster has its data in ${data.root}. Name its folder with --data-dir.`);
  fs.accessSync(data.at(fs.existsSync(data.at('secrets')) ? 'secrets' : 'copies'), fs.constants.R_OK);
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
  } = await withDatabase(url, (db) => inspectDatabase(db, [key, ...keysOnDisk(secrets)])).catch((error) => {
    throw error instanceof UserError ? error : new UserError(`Cannot read the database: ${messageOf(error)}`);
  });
  // The database goes first, so that the files are no older than the log that speaks of them.
  await (await PgTools.for(url, manifest.postgres, signal)).dump((chunks) => dump.fill(chunks));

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
    for (const name of FOLDERS) {
      for (const item of walk(data.at(name), name, onGap)) {
        if (item.entry.type !== 'directory') files++;
        yield item;
      }
    }
  }
  await publish(file, items(), archiveKey, signal);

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
