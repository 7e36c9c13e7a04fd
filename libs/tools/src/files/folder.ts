import fs, { type FileHandle } from 'node:fs/promises';
import { codeOf } from '@muster/contracts';
import type { Account } from '@muster/sandbox';

const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW } = fs.constants;
export const HAS_PROC = process.platform === 'linux';

/**
 * An open folder. Its entries are reached through its descriptor and no link is followed,
 * so a command that swaps a path for a link after it was checked gains nothing.
 */
export class Folder implements AsyncDisposable {
  private constructor(
    private readonly handle: FileHandle,
    private readonly path: string,
  ) {}

  /** Walks down from `root`, a real path. With `make`, missing folders are made, for that owner if there is one. */
  static async open(root: string, parts: readonly string[], make?: { owner: Account | undefined }): Promise<Folder> {
    let folder = new Folder(await fs.open(root, O_RDONLY | O_DIRECTORY), root);
    if (HAS_PROC && (await fs.readlink(folder.self)) !== root) {
      await folder[Symbol.asyncDispose]();
      throw Object.assign(new Error(`${root} has moved`), { code: 'ELOOP' });
    }
    for (const name of parts) {
      await using parent = folder;
      folder = await parent.child(name, make);
    }
    return folder;
  }

  entry(name: string): string {
    return `${this.self}/${name}`;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.handle.close();
  }

  private get self(): string {
    return HAS_PROC ? `/proc/self/fd/${this.handle.fd}` : this.path;
  }

  private async child(name: string, make?: { owner: Account | undefined }): Promise<Folder> {
    const made = make && (await fs.mkdir(this.entry(name), 0o755).then(() => true, unlessItExists));
    const handle = await fs.open(this.entry(name), O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    if (made && make.owner) await handle.chown(make.owner.uid, make.owner.gid);
    return new Folder(handle, `${this.path}/${name}`);
  }
}

function unlessItExists(error: unknown): false {
  if (codeOf(error) !== 'EEXIST') throw error;
  return false;
}
