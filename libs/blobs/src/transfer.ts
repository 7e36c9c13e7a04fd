import fs from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { forEachAtOnce } from './at-once.ts';
import { type BlobStore, BlobStoreError } from './blob-store.ts';
import { download, isDraft, unlessMissing, upload } from './files.ts';
import { FolderStore } from './folder-store.ts';
import { savedFileMode } from './saved-modes.ts';
import { isLeftOut } from './versioned/capture.ts';
import { pullLatest } from './versioned/pull.ts';
import { VersionedFolder } from './versioned/versioned-folder.ts';

/** Called with the prefix of each session, working copy and workspace that is done. */
export type Progress = (prefix: string) => void;

/** What is written later is read later, so a snapshot finds all that it needs of its base. */
const PARTS = ['snapshots', 'bases', 'sessions'] as const;

const MOST_MISSES = 3;

const isPacked = (key: string): boolean => /^snapshots\/[^/]+\/(log|data)\//.test(key);

/** Packs are merged beside a reader. One that has gone is in a pack that a later listing has. */
async function downloadAll(store: BlobStore, prefix: string, folder: string): Promise<void> {
  const done = new Set<string>();
  const misses = new Map<string, number>();
  for (let isWhole = false; !isWhole; ) {
    isWhole = true;
    const blobs = (await Array.fromAsync(store.list(prefix))).filter(({ key }) => !isPacked(key) && !done.has(key));
    await forEachAtOnce(blobs, async ({ key }) => {
      if (await download(store, key, new FolderStore(folder).pathOf(key))) return done.add(key);
      const count = (misses.get(key) ?? 0) + 1;
      if (count === MOST_MISSES)
        throw new BlobStoreError(`${store.location} lists ${JSON.stringify(key)}, but does not have it.`);
      isWhole = false;
      return misses.set(key, count);
    });
  }
  // Git warns of an index without its pack.
  for (const key of done)
    if (key.endsWith('.idx') && !done.has(key.replace(/idx$/, 'pack'))) await fs.rm(join(folder, key));
}

/** Those of each session, working copy and workspace that has blobs. */
export async function* prefixesIn(store: BlobStore): AsyncGenerator<string> {
  for (const part of PARTS) for await (const id of store.folders(part)) yield `${part}/${id}`;
}

/** Whether a file of the data folder has a key of its own in a bucket. */
const isPlain = (key: string): boolean =>
  key.startsWith('snapshots/')
    ? basename(key) === 'secrets.json' && !isDraft(key)
    : key.startsWith('sessions/') || !isLeftOut(basename(key));

/** False for what a crash or git has left lying, which an import leaves out. */
export const isTransferred = (key: string): boolean =>
  isPlain(key) || (key.startsWith('snapshots/') && !key.split('/').some(isLeftOut));

async function setSavedModes(root: string, path = ''): Promise<void> {
  const entries = await fs.readdir(join(root, path), { withFileTypes: true }).catch(unlessMissing);
  if (entries) await fs.chmod(join(root, path), 0o755);
  for (const entry of entries ?? []) {
    const inner = join(path, entry.name);
    if (entry.isDirectory()) await setSavedModes(root, inner);
    else await fs.chmod(join(root, inner), await savedFileMode(inner, join(root, inner)));
  }
}

export async function exportPrefix(store: BlobStore, prefix: string, folder: string): Promise<void> {
  if (prefix.startsWith('snapshots/')) await pullLatest(store, prefix, join(folder, prefix));
  await downloadAll(store, prefix, folder);
  if (prefix.startsWith('sessions/')) await setSavedModes(join(folder, prefix));
}

export async function importPrefix(folder: string, store: BlobStore, prefix: string): Promise<void> {
  const source = new FolderStore(folder);
  await store.removeUnder(prefix);
  if (prefix.startsWith('snapshots/')) {
    await using scratch = await fs.mkdtempDisposable(join(tmpdir(), 'muster-import-'));
    const place = { prefix, folder: source.pathOf(prefix), journalFile: join(scratch.path, 'journal') };
    await (await VersionedFolder.claim(store, place, 0)).push();
  }
  const plain = (await Array.fromAsync(source.list(prefix))).filter(({ key }) => isPlain(key));
  await forEachAtOnce(plain, ({ key }) => upload(store, key, source.pathOf(key)));
}

/** Writes a bucket's blobs into a folder, laid out as the data folder's `blobs/`. Muster may be running. */
export async function exportBlobs(store: BlobStore, folder: string, onDone?: Progress): Promise<void> {
  for (const part of PARTS)
    await forEachAtOnce(store.folders(part), async (id) => {
      await exportPrefix(store, `${part}/${id}`, folder);
      onDone?.(`${part}/${id}`);
    });
}
