import fs, { type FileHandle } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { SESSION_FOLDER } from '@muster/contracts';

/** Each session's saved files, in `blobs/sessions/<id>`. Only runners write there, and they make no links. */
export class SavedFolders {
  constructor(private readonly dataDir: string) {}

  of(sessionId: string): string {
    return join(this.dataDir, 'blobs', 'sessions', sessionId);
  }

  /** `path` is relative to the session's folder, and cannot lead out of it. Undefined if no file is there. */
  async open(sessionId: string, path: string): Promise<FileHandle | undefined> {
    const handle = await fs.open(join(this.of(sessionId), posix.resolve('/', path))).catch(() => undefined);
    if ((await handle?.stat())?.isFile()) return handle;
    return void (await handle?.close());
  }

  /** By the path that tools give. */
  async read(sessionId: string, ref: string): Promise<Buffer | undefined> {
    await using handle = await this.open(sessionId, ref.slice(SESSION_FOLDER.length));
    return await handle?.readFile();
  }
}
