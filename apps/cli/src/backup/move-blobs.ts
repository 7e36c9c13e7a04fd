import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { Id, messageOf } from '@muster/api';
import { type BlobStore, FolderStore, forEachAtOnce } from '@muster/blobs';
import {
  appliedMigrations,
  atomically,
  type Db,
  hasOwnMark,
  lockOutServices,
  MARKS,
  markBlobStore,
  migrate,
  moveMarkOf,
  placeOfBlobs,
  readMark,
  recordPlace,
  requireFinishedRestore,
  unknownAmong,
} from '@muster/db';
import { sql } from 'kysely';
import { DataDir } from '../data-dir.ts';
import { withDatabase } from '../database-facts.ts';
import { bucketSettings, storeOf } from '../launcher/blob-store.ts';
import { checkOwner, claimDataDir } from '../launcher/claim.ts';
import { Secrets } from '../launcher/secrets.ts';
import { clusterVersion } from '../launcher/servers/postgres.ts';
import { startStandalonePostgres } from '../launcher/servers/standalone-postgres.ts';
import { checkRestoreFinished } from '../launcher/unfinished-restore.ts';
import { grouped } from '../terminal.ts';
import { UserError } from '../user-error.ts';
import { type BlobCopy, copyBlobs } from './copy-blobs.ts';
import { takeEmptyPrefix } from './empty-prefix.ts';
import { BUCKET_CACHES, MOVING } from './layout.ts';
import { remove } from './staging.ts';
import { giveToOwners, snapshotCopies } from './working-copies.ts';

export interface MoveOptions {
  dataDir: string;
  to: 'bucket' | 'folder';
}

// The database says where the blobs are, and one statement changes that. On either side of that statement the bucket
// has the mark of a move, which keeps Muster from starting on it and lets the next try go on.

interface Move extends BlobCopy {
  db: Db;
  data: DataDir;
  mark: string;
}

/** No service can start until `work` has ended. */
const whileStopped = (db: Db, work: (tx: Db) => Promise<void>): Promise<void> =>
  atomically(db, async (tx) => {
    await sql`set local idle_in_transaction_session_timeout = 0`.execute(tx);
    const running = await lockOutServices(tx);
    if (running.length)
      throw new UserError(
        `Muster is running (${running.join(', ')}). Stop all of its services first. One that was killed counts for another 20 s.`,
      );
    await work(tx);
  });

/** A mistyped folder has nothing to copy, and the move would pass for a success. */
async function checkFolder({ db, data, folder }: Move): Promise<void> {
  if (await hasOwnMark(db, new FolderStore(folder))) return;
  const { rows } = await sql<{ id: string }>`select id from working_copies`.execute(db);
  if (rows.length && !rows.some(({ id }) => fs.existsSync(data.at('copies', id))))
    throw new UserError(`${data.root} does not have this Muster's files. Name its folder with --data-dir.`);
}

async function checkBucket({ db, bucket, mark }: Move, place: string): Promise<void> {
  if ((await readMark(bucket)) !== mark && !(await hasOwnMark(db, bucket)))
    throw new UserError(`This Muster's blobs are in ${place}, and ${bucket.location} does not have them.`);
}

/** A folder of 0.1.0 has no mark. */
async function refuseForeignFolder({ db, data, folder }: Move): Promise<void> {
  if (await hasOwnMark(db, new FolderStore(folder))) return;
  const ids = fs.readdirSync(data.at('copies')).filter((name) => Id.safeParse(name).success);
  if (ids.length && (await unknownAmong(db, ids)).length === ids.length)
    throw new UserError(`${data.root} has the working copies of another Muster. Name another folder with --data-dir.`);
}

/** The working copies stay. A runner makes one anew if another disk has had it since. */
function emptyFolder({ data, folder }: Move): void {
  for (const name of BUCKET_CACHES) remove(data.at('copies', name));
  for (const name of fs.readdirSync(folder)) if (name !== MOVING) remove(data.at('blobs', name));
}

/** Else the blobs that it has protected would be collected in their new place. */
async function carryPause(from: BlobStore, to: BlobStore): Promise<void> {
  const reason = await from.readText(MARKS.paused);
  await (reason === undefined ? to.remove(MARKS.paused) : to.put(MARKS.paused, reason));
}

async function moveToBucket(move: Move, place: string): Promise<void> {
  const { db, data, bucket, mark } = move;
  if (place !== 'folder') await checkBucket(move, place);
  await whileStopped(db, async (tx) => {
    if (place !== 'folder') return;
    await checkFolder(move);
    await takeEmptyPrefix(bucket, mark);
    await snapshotCopies(db, data, move.signal);
    console.log(`Copied and checked ${grouped(await copyBlobs(move, 'bucket'))} folders of blobs.`);
    await carryPause(new FolderStore(move.folder), bucket);
    await recordPlace(tx, bucket);
  });
  // Once the bucket has its own mark again, the folder is a runner's cache.
  if ((await readMark(bucket)) === mark) {
    await refuseForeignFolder(move);
    emptyFolder(move);
    await markBlobStore(db, bucket);
  }
  console.log(`The blobs are in ${bucket.location}. Start Muster with these MUSTER_S3_ settings.`);
}

async function moveToFolder(move: Move, place: string): Promise<void> {
  const { db, data, bucket, folder, mark } = move;
  await whileStopped(db, async (tx) => {
    if (place === 'folder') return checkFolder(move);
    await checkBucket(move, place);
    await refuseForeignFolder(move);
    const fetched = data.at('blobs', MOVING, 'blobs');
    fs.mkdirSync(fetched, { recursive: true, mode: 0o700 });
    const count = await copyBlobs({ ...move, folder: fetched }, 'folder');
    console.log(`Copied and checked ${grouped(count)} folders of blobs.`);
    await carryPause(bucket, new FolderStore(fetched));
    await bucket.put(MARKS.installation, `${mark}\n`);
    emptyFolder(move);
    for (const name of fs.readdirSync(fetched)) fs.renameSync(`${fetched}/${name}`, data.at('blobs', name));
    await markBlobStore(tx, new FolderStore(folder));
    giveToOwners(data);
    spawnSync('sync', ['-f', folder], { stdio: 'ignore' });
  });
  if ((await readMark(bucket)) === mark) await emptyBucket(bucket);
  console.log(`The blobs are in ${folder}. Start Muster without MUSTER_S3_URL.`);
}

async function emptyBucket(bucket: BlobStore): Promise<void> {
  await forEachAtOnce(bucket.list(''), async ({ key }) => key === MARKS.installation || bucket.remove(key));
  await bucket.remove(MARKS.installation);
}

export async function moveBlobs({ dataDir, to }: MoveOptions, signal: AbortSignal): Promise<void> {
  const data = new DataDir(dataDir);
  const bucket = await storeOf(data, bucketSettings());
  if (bucket.folder) throw new UserError('Name the bucket with MUSTER_S3_URL and the other MUSTER_S3_ settings.');
  const named = process.env.MUSTER_DATABASE_URL;
  if (!named && !clusterVersion(data))
    throw new UserError(`${data.root} has no database of its own. Name Muster's with MUSTER_DATABASE_URL.`);
  if (to === 'bucket' && !fs.existsSync(data.at('blobs')))
    throw new UserError(`No Muster has its blobs in ${data.root}. Name its folder with --data-dir.`);
  checkOwner(data);
  checkRestoreFinished(data.at('secrets'));
  using _claim = await claimDataDir(data, 'Stop that one first.');
  await using own = named ? undefined : await startStandalonePostgres(data, new Secrets(data.at('secrets')));

  const scratch = data.at('blobs', MOVING, 'scratch');
  remove(scratch);
  fs.mkdirSync(scratch, { recursive: true, mode: 0o700 });
  await withDatabase(own?.url ?? named ?? '', async (db) => {
    if (!(await appliedMigrations(db)).length) throw new UserError('The database has no Muster tables.');
    await requireFinishedRestore(db);
    await migrate(db, { waitMs: 0 });
    const move = { db, data, bucket, folder: data.at('blobs'), scratch, signal, mark: await moveMarkOf(db) };
    await (to === 'bucket' ? moveToBucket : moveToFolder)(move, await placeOfBlobs(db));
  }).catch((error) => {
    throw error instanceof UserError ? error : new UserError(`The move failed: ${messageOf(error)}`);
  });
  remove(data.at('blobs', MOVING));
}
