import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import {
  type BlobStore,
  exportPrefix,
  FolderStore,
  forEachAtOnce,
  importPrefix,
  isTransferred,
  prefixesIn,
} from '@muster/blobs';
import pLimit from 'p-limit';
import { UserError } from '../user-error.ts';
import { Progress } from './progress.ts';

/** Each makes many requests at once by itself. */
const PREFIXES_AT_ONCE = 4;

export interface BlobCopy {
  /** Laid out as the data folder's `blobs/`. */
  folder: string;
  bucket: BlobStore;
  /** A folder with room for what is read back from the bucket. */
  scratch: string;
  signal: AbortSignal;
}

async function digestOf(folder: string, prefix: string): Promise<string> {
  const store = new FolderStore(folder);
  const blobs = await Array.fromAsync(store.list(prefix));
  const keys = new Set(blobs.map(({ key }) => key).filter(isTransferred));
  const all = createHash('sha256');
  for (const key of [...keys].sort()) {
    // An export leaves out an index whose pack is gone.
    if (/^(bases|snapshots)\/.*\.idx$/.test(key) && !keys.has(key.replace(/idx$/, 'pack'))) continue;
    const one = createHash('sha256');
    await pipeline(fs.createReadStream(store.pathOf(key)), one);
    all.update(`${key}\0`).update(one.digest());
  }
  return all.digest('hex');
}

async function isSame({ folder, bucket, scratch }: BlobCopy, prefix: string): Promise<boolean> {
  await using readBack = await fs.promises.mkdtempDisposable(join(scratch, 'read-back-'));
  await exportPrefix(bucket, prefix, readBack.path);
  return (await digestOf(readBack.path, prefix)) === (await digestOf(folder, prefix));
}

/**
 * Makes one side what the other is, and compares every byte. What an earlier try has copied is only compared. Returns
 * how many sessions, working copies and workspaces have blobs.
 */
export async function copyBlobs(copy: BlobCopy, to: 'bucket' | 'folder'): Promise<number> {
  const { folder, bucket, signal } = copy;
  const local = new FolderStore(folder);
  const [source, target] = to === 'bucket' ? [local, bucket] : [bucket, local];
  const wanted = new Set(await Array.fromAsync(prefixesIn(source)));
  const there = new Set(await Array.fromAsync(prefixesIn(target)));
  const stale = [...there].filter((prefix) => !wanted.has(prefix));
  await forEachAtOnce(stale, (prefix) => target.removeUnder(prefix));

  async function copyOne(prefix: string): Promise<void> {
    signal.throwIfAborted();
    // What an interruption has left may not even be readable.
    if (there.has(prefix) && (await isSame(copy, prefix).catch(() => false))) return;
    if (to === 'bucket') await importPrefix(folder, bucket, prefix);
    else await local.removeUnder(prefix).then(() => exportPrefix(bucket, prefix, folder));
    if (!(await isSame(copy, prefix)))
      throw new UserError(`${prefix} differs between ${folder} and ${bucket.location} after it was copied.`);
  }
  using progress = new Progress(wanted.size, 'Copied and checked', 'folders of blobs');
  const limit = pLimit(PREFIXES_AT_ONCE);
  await forEachAtOnce(wanted, (prefix) => limit(copyOne, prefix).then(() => progress.done++));
  return wanted.size;
}
