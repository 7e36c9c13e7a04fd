import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { SESSION_FOLDER } from '@muster/contracts';
import { CopyFiles } from './copy-files.ts';

/** A bucket lists its keys in XML, which cannot hold these. */
const NOT_IN_A_KEY = /[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu;

/** A file is `open` until its writer has closed it. */
export type WriteKind = 'finished' | 'open';

/** What is kept for one session beside its log: long output, images and artifacts. Commands can only read it. */
export class SavedFiles {
  /** `folder` is a real path, and is made when it is first needed. `onWrite` is given a path inside it. */
  constructor(
    readonly folder: string,
    readonly onWrite: (path: string, kind: WriteKind) => void = () => {},
  ) {}

  /** Makes the folder, and returns it. */
  made(): string {
    fs.mkdirSync(dirname(this.folder), { recursive: true, mode: 0o700 });
    return readable(this.folder);
  }

  open(): CopyFiles {
    return new CopyFiles(this.made());
  }

  /** Undefined if there are none. */
  attachments(): CopyFiles | undefined {
    const folder = join(this.folder, 'attachments');
    return fs.existsSync(folder) ? new CopyFiles(folder) : undefined;
  }

  /** Opens a file for writing, in a folder of its kind. With `onlyNew`, it throws EEXIST for a name that is taken. */
  create(kind: string, name: string, onlyNew = false): { fd: number; ref: string; close(): void } {
    const fd = fs.openSync(join(readable(join(this.made(), kind)), name), onlyNew ? 'wx' : 'w');
    fs.fchmodSync(fd, 0o644);
    const path = `${kind}/${name}`;
    this.onWrite(path, 'open');
    const close = (): void => {
      fs.closeSync(fd);
      this.onWrite(path, 'finished');
    };
    return { fd, ref: `${SESSION_FOLDER}/${path}`, close };
  }

  /** Returns the path under which tools and commands find it. */
  async save(kind: string, wanted: string, content: string | Uint8Array | AsyncIterable<Uint8Array>): Promise<string> {
    const name = wanted.replaceAll(NOT_IN_A_KEY, '_');
    readable(join(this.made(), kind));
    await this.open().write(
      { path: name, resolved: `${kind}/${name}` },
      typeof content === 'string' ? Buffer.from(content) : content,
    );
    this.onWrite(`${kind}/${name}`, 'finished');
    return `${SESSION_FOLDER}/${kind}/${name}`;
  }
}

/** Commands may run as another user than the runner, whatever its umask. */
function readable(folder: string): string {
  if (fs.mkdirSync(folder, { recursive: true })) fs.chmodSync(folder, 0o755);
  return folder;
}
