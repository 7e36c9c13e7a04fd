import fs from 'node:fs';
import { bytesOf } from './layout.ts';

const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW } = fs.constants;

/** A folder that is reached through its descriptor: no link that is swapped in above it leads elsewhere, and no path grows too long. */
export class OpenFolder implements Disposable {
  readonly fd: number;
  readonly path: Buffer;

  constructor(path: Buffer) {
    this.fd = fs.openSync(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    this.path = process.platform === 'linux' ? Buffer.from(`/proc/self/fd/${this.fd}`) : path;
  }

  at(name: string): Buffer {
    return Buffer.concat([this.path, bytesOf(`/${name}`)]);
  }

  [Symbol.dispose](): void {
    fs.closeSync(this.fd);
  }
}
