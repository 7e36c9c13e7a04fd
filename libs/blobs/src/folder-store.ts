import fs from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { type BlobInfo, BlobStore, type ByteRange, type Bytes } from './blob-store.ts';
import { replaceFile, unlessMissing, writeFileWhole } from './files.ts';

/** Blobs as the files under the data folder's `blobs/`. Its listings also have the drafts that a crash left. */
export class FolderStore extends BlobStore {
  readonly location: string;

  constructor(readonly folder: string) {
    super();
    this.location = folder;
  }

  put(key: string, bytes: Bytes): Promise<void> {
    return writeFileWhole(this.pathOf(key), bytes);
  }

  async open(key: string, range?: ByteRange): Promise<Readable | undefined> {
    return (await fs.open(this.pathOf(key)).catch(unlessMissing))?.createReadStream(range);
  }

  async stat(key: string): Promise<BlobInfo | undefined> {
    const stats = await fs.lstat(this.pathOf(key)).catch(unlessMissing);
    return stats?.isFile() ? { key, size: stats.size, modifiedAt: stats.mtimeMs } : undefined;
  }

  async *list(prefix: string, after = ''): AsyncGenerator<BlobInfo> {
    for (const entry of (await fs.readdir(this.pathOf(prefix), { withFileTypes: true }).catch(unlessMissing)) ?? []) {
      const key = join(prefix, entry.name);
      if (entry.isDirectory()) yield* this.list(key, after);
      else if (key > after) yield* [await this.stat(key)].filter((info) => info !== undefined);
    }
  }

  async *folders(prefix: string): AsyncGenerator<string> {
    for (const entry of (await fs.readdir(this.pathOf(prefix), { withFileTypes: true }).catch(unlessMissing)) ?? [])
      if (entry.isDirectory()) yield entry.name;
  }

  copy(from: string, to: string): Promise<void> {
    return replaceFile(this.pathOf(to), (draft) =>
      fs.copyFile(this.pathOf(from), draft, fs.constants.COPYFILE_FICLONE),
    );
  }

  remove(key: string): Promise<void> {
    return fs.rm(this.pathOf(key), { force: true });
  }

  removeUnder(prefix: string): Promise<void> {
    return fs.rm(this.pathOf(prefix), { recursive: true, force: true });
  }

  pathOf(key: string): string {
    if (key.split('/').includes('..')) throw new Error(`The key ${key} leads out of the blob store.`);
    return join(this.folder, key);
  }
}
