import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import fs from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { type Content, explainFullDisk, LIMITS } from '@muster/contracts';

// Base64 grows by a third, and the message holds more than the content.
const INLINE_BYTES = LIMITS.inlineMessageBytes / 2;

/** Files in `blobs/transit` that carry what is too large for a message. */
export class TransitBlobs {
  private readonly folder: string;

  constructor(blobsDir: string) {
    this.folder = join(blobsDir, 'transit');
  }

  pathOf(id: string): string {
    return join(this.folder, id);
  }

  async write(bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<string> {
    const id = randomUUID();
    try {
      await fs.mkdir(this.folder, { recursive: true, mode: 0o700 });
      await pipeline(bytes, createWriteStream(this.pathOf(id), { mode: 0o600 }));
    } catch (error) {
      await this.remove(id);
      throw explainFullDisk(error);
    }
    return id;
  }

  readText(id: string): Promise<string> {
    return fs.readFile(this.pathOf(id), 'utf8');
  }

  remove(id: string): Promise<void> {
    return fs.rm(this.pathOf(id), { force: true });
  }

  /** Keeps a few bytes in memory, and streams more than that to a blob. */
  async toContent(bytes: AsyncIterable<Uint8Array>): Promise<Content> {
    const rest = bytes[Symbol.asyncIterator]();
    const head: Uint8Array[] = [];
    for (let size = 0; size <= INLINE_BYTES; ) {
      const { done, value } = await rest.next();
      if (done) return { base64: Buffer.concat(head).toString('base64') };
      head.push(value);
      size += value.length;
    }
    async function* whole(): AsyncIterable<Uint8Array> {
      yield* head;
      yield* { [Symbol.asyncIterator]: () => rest };
    }
    // A write that fails within the head must let go of the source too, or its sender would wait for ever.
    return { blob: await this.write(whole()).finally(() => rest.return?.()) };
  }

  open(content: Content): Readable {
    if ('blob' in content) return createReadStream(this.pathOf(content.blob));
    return Readable.from([Buffer.from(content.base64, 'base64')], { objectMode: false });
  }

  async discard(content: Content): Promise<void> {
    if ('blob' in content) await this.remove(content.blob);
  }

  /** Removes what a crash or a lost message left behind, and returns how many. */
  async removeOlderThan(ageMs: number): Promise<number> {
    let removed = 0;
    for await (const id of fs.glob('*', { cwd: this.folder })) {
      const stats = await fs.stat(this.pathOf(id)).catch(() => null);
      if (!stats || stats.mtimeMs > Date.now() - ageMs) continue;
      await this.remove(id);
      removed++;
    }
    return removed;
  }
}
