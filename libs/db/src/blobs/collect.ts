import { type BlobStore, BucketStore, TRANSIT } from '@muster/blobs';
import { isBackingUp } from '../backups.ts';
import type { Db } from '../database.ts';
import { blobRecordOf, hasOwnMark, MARKS } from './mark.ts';
import { ownersIn, unknownAmong } from './owners.ts';

const TRANSIT_MS = 60 * 60_000;
/** A fork's and a child's files are written before its row. */
const GRACE_MS = 24 * 60 * 60_000;

/**
 * A copy of the database, such as one restored for a trial, has the same id and lacks the newer sessions. It shows by
 * its lower count. Nobody can tell which of the two is the right one, so both stop.
 */
async function countCollection(db: Db, store: BlobStore): Promise<void> {
  const counted = Number((await store.readText(MARKS.collections)) ?? 0) || 0;
  const { collections } = await blobRecordOf(db);
  if (counted > collections)
    await store.put(MARKS.paused, 'The store has been used with a newer copy of the database than this one.\n');
  const next = Math.max(counted, collections) + 1;
  await db.updateTable('blobStore').set({ collections: next }).execute();
  await store.put(MARKS.collections, `${next}\n`);
  const reason = await store.readText(MARKS.paused);
  if (reason !== undefined)
    throw new Error(
      `No blobs are collected. ${reason.trim()} If this is the only database that uses ${store.location}, delete ${MARKS.paused} there.`,
    );
}

async function isAllOlder(store: BlobStore, prefix: string, time: number): Promise<boolean> {
  let isEmpty = true;
  for await (const { modifiedAt } of store.list(prefix)) {
    if (!(modifiedAt < time)) return false;
    isEmpty = false;
  }
  // An empty folder may have been made a moment ago.
  return !isEmpty;
}

/** Removes the blobs that nothing refers to, and returns how many blobs, folders and uploads that was. */
export async function collectBlobs(db: Db, store: BlobStore, now = Date.now()): Promise<number> {
  if (!(await hasOwnMark(db, store))) throw new Error(`${store.location} has lost its ${MARKS.installation}.`);
  let removed = 0;
  for await (const { key, modifiedAt } of store.list(TRANSIT)) {
    if (!(modifiedAt < now - TRANSIT_MS)) continue;
    await store.remove(key);
    removed++;
  }
  await countCollection(db, store);
  for await (const { prefix, ids } of ownersIn(store))
    for (const id of await unknownAmong(db, ids)) {
      if (!(await isAllOlder(store, `${prefix}/${id}`, now - GRACE_MS))) continue;
      if (!(await unknownAmong(db, [id])).length || (await isBackingUp(db))) continue;
      await store.removeUnder(`${prefix}/${id}`);
      removed++;
    }
  return removed + (store instanceof BucketStore ? await store.abortUploadsBefore(now - GRACE_MS) : 0);
}
