import { createHash, type Hash } from 'node:crypto';
import type { Item } from './layout.ts';

/** One SHA-256 for each name at the top of an archive, over the path, attributes and content of all that is under it. */
export class Checksums {
  private readonly hashes = new Map<string, Hash>();

  /** The content counts as it is read from the result. */
  async *counting({ entry, content }: Item): AsyncGenerator<Uint8Array> {
    const { path, type, mode, uid, gid, modifiedSeconds, size, target } = entry;
    const [top = ''] = path.split('/', 1);
    const hash = this.hashes.get(top) ?? createHash('sha256');
    this.hashes.set(top, hash.update(JSON.stringify([path, type, mode, uid, gid, modifiedSeconds, size, target])));
    for await (const chunk of content) {
      hash.update(chunk);
      yield chunk;
    }
  }

  digests(): Record<string, string> {
    return Object.fromEntries(Array.from(this.hashes, ([top, hash]) => [top, hash.copy().digest('hex')]));
  }
}
