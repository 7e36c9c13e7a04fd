import fs from 'node:fs';
import { type Account, isRoot } from '@muster/sandbox';
import { bytesOf, type Content, type Entry } from './layout.ts';
import { OpenFolder } from './open-folder.ts';

export async function writeContent(fd: number, content: Content): Promise<void> {
  for await (const chunk of content) fs.writeFileSync(fd, chunk);
}

/** Makes the entries of an archive that has checked their places. It replaces nothing, and follows no link. */
export class Unpacker implements Disposable {
  /** From the top down to the last folder that was made. */
  private readonly open: { entry: Entry; folder: OpenFolder }[] = [];

  /** `rootOf` names an empty folder for each at the archive's top. Root keeps the entries' owners, unless given one. */
  constructor(
    private readonly rootOf: (name: string) => string,
    private readonly owner: Account | undefined,
  ) {}

  async add(entry: Entry, content: Content): Promise<void> {
    const parts = entry.path.split('/');
    this.leaveAllBut(parts.length - 1);
    const at = this.open.at(-1)?.folder.at(parts.at(-1) ?? '');
    if (!at) this.open.push({ entry, folder: new OpenFolder(Buffer.from(this.rootOf(entry.path))) });
    else if (entry.type === 'directory') {
      fs.mkdirSync(at, 0o700);
      this.open.push({ entry, folder: new OpenFolder(at) });
    } else if (entry.type === 'symlink') {
      const { uid, gid } = this.owner ?? entry;
      fs.symlinkSync(bytesOf(entry.target), at);
      if (isRoot) fs.lchownSync(at, uid, gid);
      fs.lutimesSync(at, entry.modifiedSeconds, entry.modifiedSeconds);
    } else {
      const fd = fs.openSync(at, 'wx', 0o600);
      try {
        await writeContent(fd, content);
        this.setAttributes(fd, entry);
      } finally {
        fs.closeSync(fd);
      }
    }
  }

  [Symbol.dispose](): void {
    this.leaveAllBut(0);
  }

  /** A folder gets its attributes last: it may be read-only, and filling it changes its time. */
  private leaveAllBut(depth: number): void {
    for (const { entry, folder } of this.open.splice(depth).reverse()) {
      using left = folder;
      if (entry.path.includes('/')) this.setAttributes(left.fd, entry);
    }
  }

  private setAttributes(fd: number, entry: Entry): void {
    const { uid, gid } = this.owner ?? entry;
    // First, since a change of owner clears the set-id bits.
    if (isRoot) fs.fchownSync(fd, uid, gid);
    fs.fchmodSync(fd, entry.mode & 0o7777);
    fs.futimesSync(fd, entry.modifiedSeconds, entry.modifiedSeconds);
  }
}
