import fs from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import type { Readable } from 'node:stream';
import { explainFullDisk, SESSION_FOLDER } from '@muster/contracts';
import type { BlobInfo, BlobStore } from './blob-store.ts';
import type { Notices } from './notices.ts';
import { TransitBlobs } from './transit-blobs.ts';

export const savedPrefix = (sessionId: string): string => `sessions/${sessionId}`;

/** No `ref` leads out of its session's folder. */
const keyOf = (sessionId: string, ref: string): string =>
  savedPrefix(sessionId) + posix.resolve('/', ref.slice(SESSION_FOLDER.length)).toWellFormed();

/** A bucket would refuse to look for any other. */
const isPossible = (key: string): boolean =>
  !key.includes('\0') && Buffer.byteLength(key) < 900 && key.split('/').every((name) => Buffer.byteLength(name) < 256);

/**
 * Each session's saved files, as the services other than the runner reach them. A `ref` is a path as tools give it,
 * under /session. Only services write there, and they make no links.
 */
export class SavedFolders {
  private readonly transit: TransitBlobs;

  /** `notices` go to the runners. A service that only reads has none. */
  constructor(
    private readonly store: BlobStore,
    private readonly notices?: Notices,
  ) {
    this.transit = new TransitBlobs(store);
  }

  /** Undefined if no file is there. */
  async open(sessionId: string, ref: string): Promise<Readable | undefined> {
    const key = keyOf(sessionId, ref);
    if (!isPossible(key) || key.endsWith('/')) return undefined;
    if (this.store.folder && !(await this.store.stat(key))) return undefined;
    return this.store.open(key);
  }

  async read(sessionId: string, ref: string): Promise<Buffer | undefined> {
    const bytes = await this.open(sessionId, ref);
    // Node's own consumer copies them through a Blob, which a model's every step would pay for with a large PDF.
    return bytes && Buffer.concat(await bytes.toArray());
  }

  /** A reader finds the whole file or none. A bucket keeps no `mode`. */
  async write(sessionId: string, ref: string, content: string | Uint8Array, mode?: number): Promise<void> {
    if (!this.store.folder) return this.change(sessionId, this.store.put(keyOf(sessionId, ref), content));
    const blob = await this.transit.write(content);
    await this.adopt(sessionId, ref, blob, mode).finally(() => this.transit.remove(blob));
  }

  /** Makes a transit blob one of the session's files. The caller still removes the blob. */
  async adopt(sessionId: string, ref: string, blob: string, mode = 0o644): Promise<void> {
    const { folder } = this.store;
    const from = this.transit.keyOf(blob);
    const to = keyOf(sessionId, ref);
    if (!folder) return this.change(sessionId, this.store.copy(from, to));
    await moveIn(join(folder, savedPrefix(sessionId)), join(folder, from), join(folder, to), mode).catch((error) =>
      Promise.reject(explainFullDisk(error)),
    );
  }

  /** Gives another session the files in these folders too. */
  async share(from: string, to: string, folders: readonly string[]): Promise<void> {
    for (const { ref } of folders.length ? await this.list(from) : []) {
      const content = folders.some((folder) => ref.startsWith(folder)) && (await this.read(from, ref));
      if (content) await this.write(to, ref, content);
    }
  }

  remove(sessionId: string, ref: string): Promise<void> {
    return this.change(sessionId, this.store.remove(keyOf(sessionId, ref)));
  }

  removeFolder(sessionId: string, ref: string): Promise<void> {
    return this.change(sessionId, this.store.removeUnder(keyOf(sessionId, ref)));
  }

  /** All its files, sorted. */
  async list(sessionId: string): Promise<(BlobInfo & { ref: string })[]> {
    const prefix = savedPrefix(sessionId);
    return (await Array.fromAsync(this.store.list(prefix)))
      .map((blob) => ({ ...blob, ref: SESSION_FOLDER + blob.key.slice(prefix.length) }))
      .sort((a, b) => (a.ref < b.ref ? -1 : 1));
  }

  /** A request that failed may have had its effect all the same. */
  private change(sessionId: string, request: Promise<void>): Promise<void> {
    return this.store.folder ? request : request.finally(() => this.notices?.announce(sessionId));
  }
}

/** Commands read the folder itself, and may run as another user, whatever the umask here. */
async function moveIn(root: string, file: string, target: string, mode: number): Promise<void> {
  await fs.mkdir(dirname(root), { recursive: true, mode: 0o700 });
  await fs.mkdir(dirname(target), { recursive: true });
  for (let folder = dirname(target); folder.startsWith(root); folder = dirname(folder)) await fs.chmod(folder, 0o755);
  await using handle = await fs.open(file);
  await handle.chmod(mode);
  await handle.sync();
  await fs.rename(file, target);
}
