import { randomUUID } from 'node:crypto';
import { type BlobStore, BlobStoreError, INSTALLATION_KEY } from '@muster/blobs';
import { type Db, hasTable } from '../database.ts';
import type { Schema } from '../schema.ts';
import { ownersIn, unknownAmong } from './owners.ts';

/** The keys at the top of a store that say whose it is. A move or a restore writes them anew, with `markBlobStore`. */
export const MARKS = {
  installation: INSTALLATION_KEY,
  collections: 'collections',
  /** While it is there, nothing is collected. It holds the reason. */
  paused: 'collection-paused',
} as const;

const FOLDER = 'folder';

const placeOf = (store: BlobStore): string => (store.folder ? FOLDER : store.location.replace(/\/$/, ''));

export const blobRecordOf = (db: Db): Promise<Schema['blobStore']> =>
  db.selectFrom('blobStore').select(['installationId', 'place', 'collections']).executeTakeFirstOrThrow();

/** `folder`, or a bucket's address. A backup also asks this of databases that are not migrated yet. */
export const placeOfBlobs = async (db: Db): Promise<string> =>
  ((await hasTable(db, 'blob_store')) && (await blobRecordOf(db)).place) || FOLDER;

export const readMark = async (store: BlobStore): Promise<string | undefined> =>
  (await store.readText(MARKS.installation))?.trim();

/** A bucket has one of these in place of an id while a command fills or empties it. */
export const RESTORE_MARK = 'unfinished restore';
export const moveMarkOf = async (db: Db): Promise<string> =>
  `unfinished move-blobs ${(await blobRecordOf(db)).installationId}`;

/** Returns whether the store has this database's mark, and throws if it has another's. */
export async function hasOwnMark(db: Db, store: BlobStore): Promise<boolean> {
  const mark = await readMark(store);
  if (mark === undefined) return false;
  const [, command] = /^unfinished (\S+)/.exec(mark) ?? [];
  if (command) throw new Error(`\`muster ${command}\` was cut short in ${store.location}. Run it again.`);
  if (mark === (await blobRecordOf(db)).installationId) return true;
  const other = store.folder ? 'another data folder' : 'another prefix in MUSTER_S3_URL';
  throw new Error(
    `The blobs in ${store.location} belong to another Muster's database. Check MUSTER_DATABASE_URL, or give this Muster ${other}. If that database is gone for good, delete ${MARKS.installation} there.`,
  );
}

/** Makes the store this database's, whatever it was before. Call it once all the blobs are there. */
export async function markBlobStore(db: Db, store: BlobStore): Promise<void> {
  const { installationId, collections } = await blobRecordOf(db);
  await store.put(MARKS.collections, `${collections}\n`);
  await store.put(MARKS.installation, `${installationId}\n`);
  await recordPlace(db, store);
}

export async function recordPlace(db: Db, store: BlobStore): Promise<void> {
  await db
    .updateTable('blobStore')
    .set({ place: placeOf(store) })
    .execute();
}

/** A restored database is another installation, which must not pass for the owner of the original's store. Returns its mark. */
export async function renewInstallation(db: Db, store: BlobStore): Promise<string> {
  const installationId = randomUUID();
  await db
    .updateTable('blobStore')
    .set({ installationId, collections: 0, place: placeOf(store) })
    .execute();
  return installationId;
}

/** Whether it has sessions' files, none of which the database knows. */
async function hasOnlyUnknownBlobs(db: Db, store: BlobStore): Promise<boolean> {
  let hasAny = false;
  for await (const { ids } of ownersIn(store)) {
    if ((await unknownAmong(db, ids)).length < ids.length) return false;
    hasAny = true;
  }
  return hasAny;
}

async function check(db: Db, store: BlobStore, { place, installationId }: Schema['blobStore']): Promise<void> {
  if (place && (place === FOLDER) !== Boolean(store.folder))
    throw new Error(
      store.folder
        ? `This Muster's blobs are in ${place}, but MUSTER_S3_URL is not set. Set it, or bring them to the data folder with \`muster move-blobs\`.`
        : `MUSTER_S3_URL is set, but this Muster's blobs are still in its data folder. Move them with \`muster move-blobs\`, or unset MUSTER_S3_URL.`,
    );
  if (await hasOwnMark(db, store)) return place === placeOf(store) ? undefined : markBlobStore(db, store);
  if (place && !store.folder)
    throw new Error(
      `This Muster's blobs were last in ${place}, and ${store.location} does not have them. Check MUSTER_S3_URL and MUSTER_S3_ENDPOINT. If they are lost for good, put the text ${installationId} into an object ${MARKS.installation} there.`,
    );
  if (await hasOnlyUnknownBlobs(db, store))
    await store.put(MARKS.paused, 'When the store was first used, it held blobs that the database does not know.\n');
  await markBlobStore(db, store);
}

/**
 * Throws unless the store is the one that has this database's blobs. A store without a mark gets one.
 * The bucket that was in use last may be away, so that an outage keeps no service from starting.
 */
export async function requireBlobStore(db: Db, store: BlobStore): Promise<void> {
  const record = await blobRecordOf(db);
  await check(db, store, record).catch((error) => {
    if (!(error instanceof BlobStoreError && record.place === placeOf(store))) throw error;
  });
}
