import fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { forEachAtOnce } from '../at-once.ts';
import type { BlobStore } from '../blob-store.ts';
import { download } from '../files.ts';
import { stampOf } from './capture.ts';
import type { Known } from './journal.ts';
import { type Entry, type FileEntry, latestChain, listSegments, readSegment, type Segment } from './segment.ts';

export interface Pulled {
  /** Undefined if the bucket has no version. */
  head: string | undefined;
  files: Record<string, Known>;
}

/** Undefined if any of it has been removed since it was listed. */
async function pullChain(store: BlobStore, prefix: string, chain: Segment[], to: string): Promise<Pulled | undefined> {
  const segments = new Map<string, Entry[] | undefined>();
  await forEachAtOnce(chain, async ({ key }) => segments.set(key, await readSegment(store, key)));
  if ([...segments.values()].includes(undefined)) return undefined;
  const latest = new Map(chain.flatMap(({ key }) => segments.get(key) ?? []).map((entry) => [entry.path, entry]));

  const files: Record<string, Known> = {};
  let isWhole = true;
  const pullFile = async (entry: FileEntry): Promise<void> => {
    const path = join(to, entry.path);
    if (!path.startsWith(`${to}/`)) throw new Error(`${prefix} names a file outside its folder.`);
    await fs.mkdir(dirname(path), { recursive: true, mode: 0o700 });
    if ('base64' in entry) await fs.writeFile(path, entry.base64, 'base64');
    else if (!(await download(store, `${prefix}/data/${entry.blob}`, path))) isWhole = false;
    if (!isWhole) return;
    await fs.utimes(path, entry.modifiedAt / 1000, entry.modifiedAt / 1000);
    files[entry.path] = { stamp: stampOf(await fs.stat(path)), blob: 'blob' in entry ? entry.blob : undefined };
  };
  await forEachAtOnce(
    latest.values().filter((entry): entry is FileEntry => !('isRemoved' in entry)),
    pullFile,
  );
  return isWhole ? { head: chain.at(-1)?.key, files } : undefined;
}

/** Makes the folder `to` anew, as the latest version has it. Its owner may go on writing meanwhile. */
export async function pullLatest(store: BlobStore, prefix: string, to: string): Promise<Pulled> {
  for (let tried: string | undefined; ; ) {
    const chain = latestChain(await listSegments(store, prefix));
    // Parts are removed only after a newer version is there.
    if (tried && tried === chain.at(-1)?.key) throw new Error(`Parts of ${prefix} are missing from ${store.location}.`);
    await fs.rm(to, { recursive: true, force: true });
    const pulled = await pullChain(store, prefix, chain, to);
    if (pulled) return pulled;
    tried = chain.at(-1)?.key;
  }
}
