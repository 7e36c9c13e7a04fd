import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import fs from 'node:fs/promises';
import { Refusal } from '@muster/contracts';
import { forEachAtOnce } from '../at-once.ts';
import type { BlobStore } from '../blob-store.ts';
import { type Captured, closeAll, FolderReader, type Found } from './capture.ts';
import { Journal, type Known } from './journal.ts';
import { pullLatest } from './pull.ts';
import { type Entry, keyOf, latestChain, listSegments, type Segment, writeSegment } from './segment.ts';

/** A pull reads every segment since the last full one. */
const MOST_SEGMENTS = 200;

/** A later generation has claimed the folder. */
export class SupersededError extends Refusal {
  constructor() {
    super('unavailable', 'The working copy has moved to another runner. Try again.');
  }
}

/**
 * A local folder whose versions are kept in a bucket, as a log of segments. One generation owns it at a time.
 *
 * A new owner writes its claim and then lists the log. An owner writes a segment and then lists the log. So either the
 * new owner sees the segment, or the old one sees the claim and fails, and the bucket needs no conditional writes.
 */
export class VersionedFolder {
  private readonly reader: FolderReader;
  private sinceFull = Number.POSITIVE_INFINITY;
  /** The bucket may have what it should not, as after a push that failed. So the next is full, even if nothing has changed. */
  private isFullDue = false;
  private number = 0;

  private constructor(
    private readonly store: BlobStore,
    private readonly prefix: string,
    private readonly folder: string,
    private readonly journal: Journal,
    readonly generation: number,
  ) {
    this.reader = new FolderReader(folder);
  }

  /**
   * Takes the folder over. If another disk has had it since this one did, the local folder is replaced by the latest
   * version, and `beforeReplace` is called first. One call of this or of `push` at a time.
   */
  static async claim(
    store: BlobStore,
    place: { prefix: string; folder: string; journalFile?: string },
    generation: number,
    beforeReplace?: () => Promise<void>,
  ): Promise<VersionedFolder> {
    const { prefix, folder, journalFile = journalOf(folder) } = place;
    const journal = await Journal.read(journalFile);
    const { writer } = journal;
    await store.put(keyOf(prefix, { generation, number: 0, writer, isFull: false }), '');
    const segments = await listSegments(store, prefix);
    if (segments.some((segment) => segment.generation > generation)) throw new SupersededError();

    const chain = latestChain(segments);
    const head = chain.at(-1);
    const isCurrent =
      segments.every((segment) => segment.writer === writer || segment.generation <= journal.generation) &&
      (!head || head.writer === writer || head.key === journal.head);
    const claimed = new VersionedFolder(store, prefix, folder, journal, generation);
    claimed.number = Math.max(0, ...segments.flatMap((one) => (one.generation === generation ? one.number : [])));
    if (!isCurrent) await claimed.replace(beforeReplace);
    else if (head?.key !== journal.head) {
      journal.files.clear();
      claimed.isFullDue = true;
    } else if (head?.generation === generation) claimed.sinceFull = chain.length;
    await journal.rewrite({ generation });
    return claimed;
  }

  /** Whether another disk has claimed the folder since this one did, or the bucket no longer has it. */
  static async isElsewhere(store: BlobStore, prefix: string, folder: string): Promise<boolean> {
    const { writer } = await Journal.read(journalOf(folder));
    return (await listSegments(store, prefix)).at(-1)?.writer !== writer;
  }

  /**
   * Stores the folder as it is at the moment of the call. `storeFirst` stores what that version needs elsewhere. With
   * `purges`, nothing of an earlier version stays in the bucket.
   */
  async push({
    storeFirst,
    purges = false,
  }: {
    storeFirst?: () => Promise<unknown>;
    purges?: boolean;
  } = {}): Promise<void> {
    const known = this.journal.files;
    const isChanged = ({ path, stamp }: Found): boolean => known.get(path)?.stamp !== stamp;
    let removed: string[] = [];
    let isFull = false;
    this.isFullDue ||= purges;
    const { all, captured } = this.reader.capture((found) => {
      const present = new Set(found.map(({ path }) => path));
      removed = [...known.keys()].filter((path) => !present.has(path));
      if (!this.isFullDue && !removed.length && !found.some(isChanged)) return [];
      isFull = this.isFullDue || this.sinceFull >= MOST_SEGMENTS || removed.some((path) => known.get(path)?.blob);
      return found.filter((file) => isChanged(file) || (isFull && !file.isLarge));
    });
    try {
      await storeFirst?.();
      if (!isFull && !captured.length && !removed.length) return;
      const files = await this.storeLarge(captured);
      const contents = new Map(captured.flatMap((file) => ('bytes' in file ? [[file.path, file.bytes]] : [])));
      const entries = (isFull ? all : captured).map(({ path, modifiedAt }): Entry => {
        const blob = (files[path] ?? known.get(path))?.blob;
        return blob
          ? { path, modifiedAt, blob }
          : { path, modifiedAt, base64: contents.get(path)?.toString('base64') ?? '' };
      });
      const removals = isFull ? [] : removed.map((path): Entry => ({ path, isRemoved: true }));
      await this.commit([...entries, ...removals], isFull, {
        ...files,
        ...Object.fromEntries(removed.map((path) => [path, null])),
      });
    } finally {
      closeAll(captured);
    }
  }

  private async replace(beforeReplace?: () => Promise<void>): Promise<void> {
    const draft = `${this.folder}.draft`;
    const { head, files } = await pullLatest(this.store, this.prefix, draft);
    await beforeReplace?.();
    await fs.rm(this.folder, { recursive: true, force: true });
    if (Object.keys(files).length) await fs.rename(draft, this.folder);
    this.journal.files.clear();
    await this.journal.rewrite({ head, files });
  }

  private async storeLarge(captured: readonly Captured[]): Promise<Record<string, Known>> {
    const files: Record<string, Known> = {};
    // Each upload holds its parts in memory, so they go one after another.
    for (const file of captured) {
      const blob = 'fd' in file ? `${this.generation}.${randomUUID()}` : undefined;
      if ('fd' in file) await this.store.put(`${this.prefix}/data/${blob}`, chunksOf(file.fd));
      files[file.path] = { stamp: file.stamp, blob };
    }
    return files;
  }

  private async commit(entries: Entry[], isFull: boolean, files: Record<string, Known | null>): Promise<void> {
    const { store, prefix, journal, generation } = this;
    const head = keyOf(prefix, { generation, number: ++this.number, writer: journal.writer, isFull });
    this.isFullDue = true;
    await writeSegment(store, head, entries);
    const segments = await listSegments(store, prefix, isFull ? undefined : head);
    if (segments.some((segment) => segment.generation > generation)) throw new SupersededError();
    await (isFull ? journal.rewrite({ head, files }) : journal.append({ head, files }));
    this.sinceFull = isFull ? 1 : this.sinceFull + 1;
    if (isFull) await this.removeSuperseded(segments.filter(({ key }) => key < head));
    this.isFullDue = false;
  }

  /** A later generation starts from this full segment or from a newer one, and names its own blobs. */
  private async removeSuperseded(earlier: readonly Segment[]): Promise<void> {
    const { store, prefix } = this;
    const needed = new Set(this.journal.files.values().map(({ blob }) => blob));
    const blobs = (await Array.fromAsync(store.list(`${prefix}/data`))).filter(({ key }) => {
      const name = key.slice(key.lastIndexOf('/') + 1);
      return !needed.has(name) && Number.parseInt(name, 10) <= this.generation;
    });
    await forEachAtOnce([...earlier, ...blobs], ({ key }) => store.remove(key));
  }
}

export const journalOf = (folder: string): string => `${folder}.journal`;

/** A stream would close the descriptor when it is destroyed, and that is the caller's to do. */
const chunksOf = (fd: number): AsyncIterable<Uint8Array> =>
  createReadStream('', { fd, autoClose: false, highWaterMark: 2 ** 20 }).iterator({ destroyOnReturn: false });
