import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '@muster/contracts';

/** Holds the id of the installation whose store this is. */
export const INSTALLATION_KEY = 'installation-id';

export type Bytes = string | Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export interface BlobInfo {
  key: string;
  size: number;
  /** On the store's clock. */
  modifiedAt: number;
}

/** Both ends are included, as in `createReadStream`. It must begin inside the blob. */
export interface ByteRange {
  start: number;
  end?: number | undefined;
}

/** The bucket did not do what it was asked. That says nothing of what it holds, so the request may be made again. */
export class BlobStoreError extends Refusal {
  constructor(detail: string, options?: ErrorOptions) {
    super('unavailable', detail, options);
  }
}

const RETRY_MS = 500;

/** Waits out a bucket that is away. `work` is tried once even after the signal, and must be safe to repeat. */
export async function withStoreRetry<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof BlobStoreError)) throw error;
      await sleep(RETRY_MS, undefined, { signal }).catch(() => Promise.reject(error));
    }
  }
}

/**
 * Where files that are too large for Postgres are kept. A key is a relative path, and a prefix is a folder's, with no
 * slash at its end. A write is whole or absent, and every later read or listing sees it.
 */
export abstract class BlobStore {
  /** A path or an `s3://` address, for messages. */
  abstract readonly location: string;
  /** Set if the blobs are the files under this folder, which the services share. */
  abstract readonly folder: string | undefined;

  /** How many requests have ended in a `BlobStoreError`. */
  failures = 0;

  abstract put(key: string, bytes: Bytes): Promise<void>;
  /** Undefined only if there is no such blob. The caller reads the stream to its end, or destroys it. */
  abstract open(key: string, range?: ByteRange): Promise<Readable | undefined>;
  abstract stat(key: string): Promise<BlobInfo | undefined>;
  /** All that is under a prefix, in no particular order. With `after`, only the keys that sort after it. */
  abstract list(prefix: string, after?: string): AsyncIterable<BlobInfo>;
  /** The names of the prefixes directly under a prefix. */
  abstract folders(prefix: string): AsyncIterable<string>;
  abstract copy(from: string, to: string): Promise<void>;
  /** A blob that is not there counts as removed. */
  abstract remove(key: string): Promise<void>;
  abstract removeUnder(prefix: string): Promise<void>;

  /** The same for all who use one bucket and prefix. Undefined for a folder. */
  get bucketUrl(): string | undefined {
    return this.folder ? undefined : this.location.replace(/\/$/, '');
  }

  async readText(key: string): Promise<string | undefined> {
    const bytes = await this.open(key);
    return bytes && text(bytes);
  }
}
