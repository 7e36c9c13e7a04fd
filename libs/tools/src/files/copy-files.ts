import { randomUUID } from 'node:crypto';
import fs, { type FileHandle } from 'node:fs/promises';
import { codeOf, type ProblemCode, Refusal, type Target } from '@muster/contracts';
import { type Account, ownerOf } from '@muster/sandbox';
import { Folder } from './folder.ts';
import { resolveWithin } from './resolve.ts';

const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;

const EXPLANATIONS: Record<string, [ProblemCode, string]> = {
  ENOENT: ['not_found', 'does not exist'],
  ENOTDIR: ['conflict', 'lies under something that is not a folder'],
  EISDIR: ['conflict', 'is a folder'],
  ELOOP: ['conflict', 'changed while it was being opened'],
  ENXIO: ['conflict', 'is not an ordinary file'],
  EACCES: ['forbidden', 'is closed to Muster by its permissions'],
  EPERM: ['forbidden', 'is closed to Muster by its permissions'],
  EROFS: ['forbidden', 'is on a read-only disk'],
  ENAMETOOLONG: ['invalid_request', 'has a name that is too long'],
  ENOSPC: ['unavailable', 'cannot be written: the disk is full'],
  EDQUOT: ['unavailable', 'cannot be written: the disk quota is used up'],
};

/** Words a system error for whoever named the path, without the host's own paths. */
function explain(error: unknown, path: string): unknown {
  const known = error instanceof Refusal ? undefined : EXPLANATIONS[codeOf(error) ?? ''];
  return known ? new Refusal(known[0], `${path} ${known[1]}.`) : error;
}

/** The files of one working copy. No path or link leads out of it. Expected failures are thrown as refusals. */
export class CopyFiles {
  private readonly owner: Account | undefined;
  private lastChange: Promise<unknown> = Promise.resolve();

  constructor(private readonly root: string) {
    this.owner = ownerOf(root);
  }

  async inspect(path: string): Promise<Target> {
    return { path, resolved: await resolveWithin(this.root, path) };
  }

  /** Runs changes one after another, so that two sessions that edit one file lose nothing. */
  exclusively<Result>(change: () => Promise<Result>): Promise<Result> {
    const result = this.lastChange.then(change);
    this.lastChange = result.catch(() => {});
    return result;
  }

  /** Opens an ordinary file for reading. The caller closes it. */
  async open(target: Target): Promise<{ handle: FileHandle; size: number }> {
    const { parents, name } = split(target);
    try {
      await using folder = await Folder.open(this.root, parents);
      const handle = await fs.open(folder.entry(name), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
      const stats = await handle.stat();
      if (stats.isFile()) return { handle, size: stats.size };
      await handle.close();
      throw new Refusal('not_found', `${target.path} is ${stats.isDirectory() ? 'a folder' : 'not an ordinary file'}.`);
    } catch (error) {
      throw explain(codeOf(error) === 'ENOTDIR' ? { code: 'ENOENT' } : error, target.path);
    }
  }

  /** Replaces a file whole or not at all, keeping its mode and owner. Returns whether it is new. */
  async write(target: Target, bytes: Uint8Array | AsyncIterable<Uint8Array>): Promise<boolean> {
    const { parents, name } = split(target);
    try {
      await using folder = await Folder.open(this.root, parents, { owner: this.owner });
      const before = await fs.lstat(folder.entry(name)).catch(() => null);
      const old = before?.isFile() ? before : null;
      const draft = folder.entry(`.muster-${randomUUID()}`);
      try {
        await using handle = await fs.open(draft, 'wx', 0o600);
        await fs.writeFile(handle, bytes);
        await handle.chmod(old ? old.mode & 0o777 : 0o644);
        if (this.owner) await handle.chown((old ?? this.owner).uid, (old ?? this.owner).gid);
        await handle.datasync();
        await fs.rename(draft, folder.entry(name));
      } catch (error) {
        await fs.unlink(draft).catch(() => {});
        throw error;
      }
      return !before;
    } catch (error) {
      throw explain(error, target.path);
    }
  }
}

export function inside({ path, resolved }: Target): string {
  if (resolved === null) throw new Refusal('invalid_request', `${path} is outside the workspace.`);
  return resolved;
}

function split(target: Target): { parents: string[]; name: string } {
  const parents = inside(target).split('/');
  const name = parents.pop();
  if (!name) throw new Refusal('invalid_request', `${target.path} is the workspace itself, not a file.`);
  return { parents, name };
}
