import fs from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type BlobStore, BlobStoreError, journalOf, SupersededError, VersionedFolder } from '@muster/blobs';
import type { Logger } from '@muster/service-kit';
import { exists, removeFolder } from '../folders.ts';
import { KeyedLock } from '../keyed-lock.ts';
import { cacheOfBucket, type MirrorArchives } from './mirror-archives.ts';
import { PackFolder } from './pack-folder.ts';

const RETRY_MS = 1000;
const CHECK_MS = 86_400_000;

export interface SyncedCopy {
  id: string;
  generation: number;
  /** For a clone: the workspace, whose base and mirror its snapshots need. */
  baseOf?: string | undefined;
}

interface Claim extends SyncedCopy {
  folder: VersionedFolder;
  usedAt: number;
  nextPush?: Promise<void> | undefined;
  purges?: boolean;
}

/**
 * Keeps a runner's snapshots in a bucket. The runner works on local folders that are laid out as the data folder's
 * `blobs/`. While the bucket is away, everything here waits.
 */
export class SnapshotSync {
  readonly root: string;
  private readonly claims = new Map<string, Claim>();
  private readonly bases = new Map<string, PackFolder>();
  private readonly lock = new KeyedLock();
  /** For each copy that a request is under way for: why that last failed, if it did. */
  private readonly underWay = new Map<string, { problem?: string; isAbandoned?: boolean }>();

  constructor(
    private readonly blobs: BlobStore,
    dataDir: string,
    private readonly mirrors: MirrorArchives,
    private readonly logger: Logger,
  ) {
    this.root = cacheOfBucket(dataDir);
  }

  /** Makes the local folder the copy's latest. If it has to replace one that is out of date, it calls `onStale` first. */
  async claim(copy: SyncedCopy, onStale: () => Promise<void>): Promise<void> {
    const { id, generation, baseOf } = copy;
    const isClaimed = (): boolean => {
      const claim = this.claims.get(id);
      if (claim) claim.usedAt = Date.now();
      return claim?.generation === generation;
    };
    if (isClaimed()) return;
    await this.persistently(id, async () => {
      if (isClaimed()) return;
      const place = this.placeOf(id);
      const beforeReplace = async (): Promise<void> => ((await exists(place.folder)) ? onStale() : undefined);
      const folder = await VersionedFolder.claim(this.blobs, place, generation, beforeReplace);
      if (baseOf && (await exists(place.folder)))
        await Promise.all([this.baseOf(baseOf).pull(), this.mirrors.restore(baseOf)]);
      this.claims.set(id, { ...copy, folder, usedAt: Date.now() });
    });
  }

  /** Resolves once the bucket has the copy's snapshots as they are now. With `purges`, it keeps nothing that they have dropped. */
  async push(id: string, purges = false): Promise<void> {
    const claim = this.claims.get(id);
    if (!claim) return;
    const { baseOf } = claim;
    const storeFirst = async (): Promise<unknown> =>
      baseOf && Promise.all([this.baseOf(baseOf).push(), this.mirrors.store(baseOf)]);
    claim.purges ||= purges;
    claim.nextPush ??= this.persistently(id, async () => {
      const { purges: isPurging = false } = claim;
      Object.assign(claim, { nextPush: undefined, purges: false });
      if (this.claims.get(id) === claim) await claim.folder.push({ storeFirst, purges: isPurging });
    });
    await claim.nextPush;
  }

  /** For what nobody waits for. The next push takes along what this one has missed. */
  pushSoon(id: string): void {
    this.push(id).catch((err) => this.logger.warn({ err, copyId: id }, 'a working copy could not be stored'));
  }

  /** Set while a request to the bucket is under way for a copy. */
  statusOf(id: string): { problem?: string | undefined } | undefined {
    const status = this.underWay.get(id);
    return status && { problem: status.problem };
  }

  /** The copies that were last used before a time. */
  claimedBefore(time: number): string[] {
    return [...this.claims.values()].flatMap(({ id, usedAt }) => (usedAt <= time ? id : []));
  }

  /** Stores a copy, and then takes no more memory for it. */
  async release(id: string, purges: boolean): Promise<void> {
    await this.push(id, purges).catch((error) =>
      error instanceof SupersededError ? undefined : Promise.reject(error),
    );
    this.claims.delete(id);
  }

  /** Nothing more is stored of a copy, and the local folder goes. */
  async drop(id: string): Promise<void> {
    this.claims.delete(id);
    Object.assign(this.underWay.get(id) ?? {}, { isAbandoned: true });
    const { folder } = this.placeOf(id);
    await this.lock.run(id, async () => {
      await fs.rm(journalOf(folder), { force: true });
      await removeFolder(folder);
    });
  }

  /** The copies on this disk that have been left alone for a day, and so may have moved or been deleted. */
  async *toCheck(now: number): AsyncGenerator<string> {
    for await (const journal of fs.glob(journalOf('snapshots/*'), { cwd: this.root })) {
      const path = join(this.root, journal);
      if ((await fs.stat(path)).mtimeMs > now - CHECK_MS) continue;
      await fs.utimes(path, now / 1000, now / 1000);
      yield basename(journal, journalOf(''));
    }
  }

  async isElsewhere(id: string): Promise<boolean> {
    const { prefix, folder } = this.placeOf(id);
    return !this.claims.has(id) && VersionedFolder.isElsewhere(this.blobs, prefix, folder);
  }

  /** The store that a workspace's clones share. */
  baseOf(workspaceId: string): PackFolder {
    const prefix = `bases/${workspaceId}`;
    const base = this.bases.get(workspaceId) ?? new PackFolder(this.blobs, prefix, join(this.root, prefix));
    this.bases.set(workspaceId, base);
    return base;
  }

  private placeOf(id: string): { prefix: string; folder: string } {
    return { prefix: `snapshots/${id}`, folder: join(this.root, 'snapshots', id) };
  }

  private persistently(id: string, work: () => Promise<void>): Promise<void> {
    return this.lock.run(id, async () => {
      const status: { problem?: string; isAbandoned?: boolean } = {};
      this.underWay.set(id, status);
      using _status = { [Symbol.dispose]: () => void this.underWay.delete(id) };
      for (; ; await sleep(RETRY_MS)) {
        try {
          return await work();
        } catch (err) {
          if (!(err instanceof BlobStoreError) || status.isAbandoned) throw err;
          if (!status.problem) this.logger.warn({ err, copyId: id }, 'a working copy waits for the blob store');
          status.problem = err.message;
        }
      }
    });
  }
}
