import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import type { BlobStore } from '../blob-store.ts';

/** One key under `log/`. A claim has the number 0 and no content. A full segment needs none of those before it. */
export interface Segment {
  key: string;
  generation: number;
  number: number;
  /** The disk that wrote it. */
  writer: string;
  isFull: boolean;
}

/** A small file is in the segment. A large one is a blob of its own under `data/`, whose name is never used again. */
export type FileEntry = { path: string; modifiedAt: number } & ({ base64: string } | { blob: string });
export type Entry = FileEntry | { path: string; isRemoved: true };

const padded = (number: number): string => String(number).padStart(10, '0');

/** Keys sort by generation, and then by number. */
export const keyOf = (prefix: string, { generation, number, writer, isFull }: Omit<Segment, 'key'>): string =>
  `${prefix}/log/${padded(generation)}.${padded(number)}.${writer}${isFull ? '.full' : ''}`;

/** The oldest is first. */
export async function listSegments(store: BlobStore, prefix: string, after?: string): Promise<Segment[]> {
  const keys = await Array.fromAsync(store.list(`${prefix}/log`, after), ({ key }) => key);
  return keys.sort().map((key) => {
    const [generation, number, writer = '', kind] = key.slice(key.lastIndexOf('/') + 1).split('.');
    return { key, generation: Number(generation), number: Number(number), writer, isFull: kind === 'full' };
  });
}

/** Those that make up the latest version: the last full one, and what followed it. Each generation begins with a full one. */
export function latestChain(segments: readonly Segment[]): Segment[] {
  const written = segments.filter(({ number }) => number > 0);
  return written.slice(written.findLastIndex(({ isFull }) => isFull));
}

export function writeSegment(store: BlobStore, key: string, entries: readonly Entry[]): Promise<void> {
  const lines = Readable.from(entries).map((entry) => `${JSON.stringify(entry)}\n`);
  return store.put(key, lines.compose(createGzip({ level: 1 })));
}

/** Undefined if it has been removed since it was listed. */
export async function readSegment(store: BlobStore, key: string): Promise<Entry[] | undefined> {
  const bytes = await store.open(key);
  if (!bytes) return undefined;
  const lines = createInterface({ input: bytes.compose(createGunzip()) });
  return Array.fromAsync(lines, (line): Entry => JSON.parse(line));
}
