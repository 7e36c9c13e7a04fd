import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import fs from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import {
  type BlobInfo,
  type BlobStore,
  download,
  forEachAtOnce,
  savedFileMode,
  savedPrefix,
  unlessMissing,
} from '@muster/blobs';
import { SavedFiles, type WriteKind } from '@muster/workspace';
import pLimit from 'p-limit';

/** A file that was written here, and that the bucket does not have as it is or will be. */
export interface Unstored {
  path: string;
  kind: WriteKind;
  /** Of a log that is still open: how much of it was stored last, and when. */
  sent?: { size: number; at: number };
}

/** One session's saved files on this runner, beside those in the bucket. */
export class CachedSession {
  readonly files: SavedFiles;
  usedAt = Date.now();
  /** When the folder was last brought up to date: the copy's generation, and how many notices of a change had come. */
  private fetched: { generation: number; notices: number } | undefined;
  private readonly unstored = new Map<string, Unstored>();
  /** What the bucket has of each file here. The time of one that was stored from here shows in the next listing. */
  private readonly stored = new Map<string, { size: number; modifiedAt?: number }>();
  /** A listing must not be compared with the folder while a file is on its way. */
  private readonly oneAtATime = pLimit(1);
  private notices = 0;

  constructor(
    private readonly blobs: BlobStore,
    private readonly sessionId: string,
    readonly folder: string,
  ) {
    this.files = new SavedFiles(folder, (path, kind) => this.unstored.set(path, { path, kind }));
  }

  get bytes(): number {
    return this.stored.values().reduce((sum, { size }) => sum + size, 0);
  }

  get isBusy(): boolean {
    return this.unstored.size > 0 || this.oneAtATime.activeCount + this.oneAtATime.pendingCount > 0;
  }

  get isStale(): boolean {
    return this.fetched?.notices !== this.notices;
  }

  markStale(): void {
    this.notices++;
  }

  async fetch(generation = this.fetched?.generation): Promise<void> {
    const isFresh = (): boolean => this.fetched?.generation === generation && this.fetched?.notices === this.notices;
    if (generation === undefined || isFresh()) return;
    await this.oneAtATime(async () => {
      if (isFresh()) return;
      const { notices } = this;
      await this.mirror();
      this.fetched = { generation, notices };
    });
  }

  /** Those that have changed since they were stored. */
  due(isDue: (file: Unstored) => boolean): Unstored[] {
    const hasGrown = ({ path, sent }: Unstored): boolean =>
      !sent || sent.size !== statSync(join(this.folder, path), { throwIfNoEntry: false })?.size;
    return [...this.unstored.values()].filter((file) => isDue(file) && hasGrown(file));
  }

  async store(isDue: (file: Unstored) => boolean): Promise<void> {
    if (this.due(isDue).length) await this.oneAtATime(() => forEachAtOnce(this.due(isDue), (file) => this.send(file)));
  }

  /** Nothing more of it is stored. */
  async abandon(): Promise<void> {
    this.unstored.clear();
    await this.oneAtATime(() => {});
  }

  private async send(file: Unstored): Promise<void> {
    const { path } = file;
    await using handle = await fs.open(join(this.folder, path)).catch(unlessMissing);
    if (handle) {
      const { size } = await handle.stat();
      const bytes = size ? handle.createReadStream({ end: size - 1, autoClose: false }) : '';
      await this.blobs.put(`${savedPrefix(this.sessionId)}/${path}`, bytes);
      this.stored.set(path, { size });
      file.sent = { size, at: Date.now() };
    }
    // If it has been written again meanwhile, it has a new entry.
    if ((!handle || file.kind !== 'open') && this.unstored.get(path) === file) this.unstored.delete(path);
  }

  private async mirror(): Promise<void> {
    const prefix = savedPrefix(this.sessionId);
    const listed = new Map<string, BlobInfo>();
    for await (const blob of this.blobs.list(prefix))
      listed.set(posix.resolve('/', blob.key.slice(prefix.length)).slice(1), blob);
    for (const path of [...this.stored.keys()]) {
      if (listed.has(path) || this.unstored.has(path)) continue;
      await fs.rm(join(this.folder, path), { force: true });
      this.stored.delete(path);
      // An attachment has a folder of its own. One that is not empty stays.
      if (path.split('/').length > 2) await Promise.allSettled([fs.rmdir(dirname(join(this.folder, path)))]);
    }
    await forEachAtOnce([...listed], async ([path, { key, size, modifiedAt }]) => {
      if (this.unstored.has(path)) return;
      const here = this.stored.get(path);
      const isSame = here?.size === size && (here.modifiedAt ?? modifiedAt) === modifiedAt;
      if (isSame || (await this.receive(key, path))) this.stored.set(path, { size, modifiedAt });
    });
  }

  /** Commands see the file only when it is whole, and may run as another user. */
  private async receive(key: string, path: string): Promise<boolean> {
    const draft = `${this.folder}.${randomUUID()}`;
    if (!(await download(this.blobs, key, draft))) return false;
    try {
      await fs.chmod(draft, await savedFileMode(path, draft));
      let folder = this.files.made();
      for (const name of path.split('/').slice(0, -1)) {
        folder = join(folder, name);
        await fs.mkdir(folder, { recursive: true });
        await fs.chmod(folder, 0o755);
      }
      await fs.rename(draft, join(this.folder, path));
      return true;
    } finally {
      await fs.rm(draft, { force: true });
    }
  }
}
