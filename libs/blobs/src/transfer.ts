import fs from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { forEachAtOnce } from './at-once.ts';
import type { BlobInfo, BlobStore } from './blob-store.ts';
import { download, isDraft, upload } from './files.ts';
import { FolderStore } from './folder-store.ts';
import { isLeftOut } from './versioned/capture.ts';
import { pullLatest } from './versioned/pull.ts';
import { VersionedFolder } from './versioned/versioned-folder.ts';

/** Called with the prefix of each session, working copy and workspace that is done. */
export type Progress = (prefix: string) => void;

/** What is written later is read later, so a snapshot finds all that it needs of its base. */
const PARTS = ['snapshots', 'bases', 'sessions'] as const;

const isPacked = (key: string): boolean => /^snapshots\/[^/]+\/(log|data)\//.test(key);

/** Packs are merged beside a reader. One that has gone is in a pack that a later listing has. */
async function downloadAll(store: BlobStore, prefix: string, folder: string): Promise<void> {
  const done = new Set<string>();
  for (let isWhole = false; !isWhole; ) {
    isWhole = true;
    const blobs = (await Array.fromAsync(store.list(prefix))).filter(({ key }) => !isPacked(key) && !done.has(key));
    await forEachAtOnce(blobs, async ({ key }) => {
      if (await download(store, key, new FolderStore(folder).pathOf(key))) done.add(key);
      else isWhole = false;
    });
  }
  // Git warns of an index without its pack.
  for (const key of done)
    if (key.endsWith('.idx') && !done.has(key.replace(/idx$/, 'pack'))) await fs.rm(join(folder, key));
}

/** Writes a bucket's blobs into a folder, laid out as the data folder's `blobs/`. Muster may be running. */
export async function exportBlobs(store: BlobStore, folder: string, onDone?: Progress): Promise<void> {
  for (const part of PARTS)
    await forEachAtOnce(store.folders(part), async (id) => {
      const prefix = `${part}/${id}`;
      if (part === 'snapshots') await pullLatest(store, prefix, join(folder, prefix));
      await downloadAll(store, prefix, folder);
      onDone?.(prefix);
    });
}

/** Puts such a folder into a bucket that no Muster is using. What the bucket has of the same sessions is replaced. */
export async function importBlobs(folder: string, store: BlobStore, onDone?: Progress): Promise<void> {
  const source = new FolderStore(folder);
  await using journals = await fs.mkdtempDisposable(join(tmpdir(), 'muster-import-'));
  for (const part of PARTS)
    for await (const id of source.folders(part)) {
      const prefix = `${part}/${id}`;
      const isPlain = ({ key }: BlobInfo): boolean =>
        part === 'sessions' ||
        (part === 'bases' ? !isLeftOut(basename(key)) : basename(key) === 'secrets.json' && !isDraft(key));
      await store.removeUnder(prefix);
      if (part === 'snapshots') {
        const place = { prefix, folder: source.pathOf(prefix), journalFile: join(journals.path, id) };
        await (await VersionedFolder.claim(store, place, 0)).push();
      }
      const plain = (await Array.fromAsync(source.list(prefix))).filter(isPlain);
      await forEachAtOnce(plain, ({ key }) => upload(store, key, source.pathOf(key)));
      onDone?.(prefix);
    }
}
