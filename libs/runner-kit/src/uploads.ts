import fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type TransitBlobs, writeFileWhole } from '@muster/blobs';
import type { Located } from '@muster/contracts';
import { CopyFiles, resolvedPath } from '@muster/workspace';
import { removeOlderThan } from './folders.ts';

const LEFT_BEHIND_MS = 60 * 60_000;

/** Lets an upload be read as a working copy's file is read. */
export class Uploads {
  private readonly downloads: string;

  constructor(
    private readonly blobs: TransitBlobs,
    private readonly dataDir: string,
  ) {
    this.downloads = join(dataDir, 'copies', 'uploads');
  }

  async read<Result>(blob: string, read: (files: CopyFiles, target: Located) => Promise<Result>): Promise<Result> {
    const { folder } = this.blobs.store;
    const file = folder ? join(this.dataDir, 'blobs', this.blobs.keyOf(blob)) : join(this.downloads, blob);
    const readFile = (): Promise<Result> => read(new CopyFiles(dirname(file)), resolvedPath(blob));
    if (folder) return readFile();
    await writeFileWhole(file, this.blobs.stream({ blob }));
    return readFile().finally(() => fs.rm(file, { force: true }));
  }

  clearUp(): Promise<void> {
    return removeOlderThan(this.downloads, LEFT_BEHIND_MS);
  }
}
