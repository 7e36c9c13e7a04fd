import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { type Content, LIMITS } from '@muster/contracts';
import type { BlobStore, Bytes } from './blob-store.ts';
import { whenRead } from './files.ts';

export const TRANSIT = 'transit';

// Base64 grows by a third, and the message holds more than the content.
const INLINE_BYTES = LIMITS.inlineMessageBytes / 2;

/** Blobs that carry what is too large for a message. */
export class TransitBlobs {
  constructor(readonly store: BlobStore) {}

  keyOf(id: string): string {
    return `${TRANSIT}/${id}`;
  }

  async write(bytes: Bytes): Promise<string> {
    const id = randomUUID();
    await this.store.put(this.keyOf(id), bytes);
    return id;
  }

  async readText(id: string): Promise<string> {
    return text(await this.open({ blob: id }));
  }

  /** It never fails, since the scheduler collects what is left, and it does not wait for a bucket. */
  async remove(id: string): Promise<void> {
    const removed = Promise.allSettled([this.store.remove(this.keyOf(id))]);
    if (this.store.folder) await removed;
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

  async open(content: Content): Promise<Readable> {
    if ('base64' in content) return Readable.from([Buffer.from(content.base64, 'base64')], { objectMode: false });
    const bytes = await this.store.open(this.keyOf(content.blob));
    if (bytes) return bytes;
    throw new Error(`The blob store has no ${this.keyOf(content.blob)}. Do all services use the same one?`);
  }

  /** The same, for a reader that may never begin. */
  stream(content: Content): Readable {
    return whenRead(() => this.open(content));
  }

  async discard(content: Content): Promise<void> {
    if ('blob' in content) await this.remove(content.blob);
  }
}
