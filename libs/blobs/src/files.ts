import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import fs from 'node:fs/promises';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { explainFullDisk } from '@muster/contracts';
import type { BlobStore, Bytes } from './blob-store.ts';

/** A file that is being written, or that a crash left half written. */
export const isDraft = (path: string): boolean => /\.draft(-[0-9a-f-]{36})?$/.test(path);

export const isMissing = (error: unknown): boolean =>
  ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');

export function unlessMissing(error: unknown): undefined {
  if (!isMissing(error)) throw error;
  return undefined;
}

export const streamOf = (bytes: Bytes): Readable =>
  Readable.from(typeof bytes === 'string' || bytes instanceof Uint8Array ? [Buffer.from(bytes)] : bytes, {
    objectMode: false,
  });

/** A stream that is opened when it is first read. */
export function whenRead(open: () => Promise<Readable>): Readable {
  async function* chunks(): AsyncIterable<Uint8Array> {
    yield* await open();
  }
  return streamOf(chunks());
}

/** The file appears only when `write` has made it at the path that it is given. */
export async function replaceFile(path: string, write: (draft: string) => Promise<unknown>): Promise<void> {
  const draft = `${path}.draft-${randomUUID()}`;
  try {
    await fs.mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await write(draft);
    await fs.rename(draft, path);
  } catch (error) {
    await fs.rm(draft, { force: true });
    throw explainFullDisk(error);
  }
}

export const writeFileWhole = (path: string, bytes: Bytes): Promise<void> =>
  replaceFile(path, (draft) => pipeline(streamOf(bytes), createWriteStream(draft, { mode: 0o600 })));

/** Returns whether there is such a blob. */
export async function download(store: BlobStore, key: string, path: string): Promise<boolean> {
  const bytes = await store.open(key);
  if (bytes) await writeFileWhole(path, bytes).finally(() => bytes.destroy());
  return bytes !== undefined;
}

export async function upload(store: BlobStore, key: string, path: string): Promise<void> {
  await using file = await fs.open(path);
  await store.put(key, file.createReadStream({ autoClose: false }));
}
