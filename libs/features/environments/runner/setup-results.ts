import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { join, posix } from 'node:path';
import { type BlobStore, isDraft, withStoreRetry } from '@muster/blobs';
import type { CopyServices, OpenCopy, SetupResult } from '@muster/runner-kit';
import {
  cachesFolder,
  environmentFolder,
  makeFolderFor,
  noteSetupRun,
  removeFolder,
  type UserFolders,
} from '@muster/runner-kit';
import { EMPTY_TREE, gitFolderOf } from '@muster/workspace';
import { ENVIRONMENT_LIMITS } from '../contract/values.ts';

/** What one workspace's setup has added to a clone and its home folder, by the key that it ran for. */
export class SetupResults {
  constructor(
    private readonly services: CopyServices,
    private readonly workspaceId: string,
    private readonly signal = new AbortController().signal,
  ) {}

  async find(key: string): Promise<SetupResult | undefined> {
    const text = await this.ask((blobs) => blobs.readText(`${this.prefix}/${key}`));
    return text ? JSON.parse(text).value : undefined;
  }

  /** It changes with each reset. */
  async epoch(): Promise<string> {
    return (await this.ask((blobs) => blobs.readText(this.epochKey))) ?? '';
  }

  /** Brings a result's files to this runner, and keeps it from being removed soon. */
  async use(key: string, result: SetupResult): Promise<void> {
    await this.ask(async () => this.services.stores.sync?.baseOf(this.workspaceId).pull());
    await this.put(key, result);
  }

  /** Keeps what a clone has beyond its first snapshot. If that cannot be kept whole, each session runs the setup itself. */
  async save(key: string, opened: OpenCopy, more: Pick<SetupResult, 'exclude' | 'keyAfter'>): Promise<void> {
    const { stores, layers } = this.services;
    const { stored, scanner } = opened;
    const { store } = stored.history;
    const { base } = stored.origin;
    const result = await opened.tracker.withSnapshot(async (): Promise<SetupResult | undefined> => {
      const [whole, home] = await Promise.all([scanner.scanEverything(), opened.snapshotHome()]);
      if (!base || whole.missing.length || home.missing.length) return undefined;
      const fresh = new Set((await store.diff(base, whole.tree)).flatMap(({ path, before }) => (before ? [] : path)));
      const added = [...fresh].filter((path) => !fresh.has(posix.dirname(path)) && !gitFolderOf(path));
      const files = await store.edit(EMPTY_TREE, await store.grafts(whole.tree, added));
      await store.copyTo(stores.sharedBy(this.workspaceId), [files, home.tree]);
      return { files, home: home.tree, added, ...more };
    });
    if (!result) return;
    if (!layers.isUnder(stored)) stored.note({ result });
    if (opened.place.namespace) await layers.make(this.workspaceId, result);
    await this.ask(async () => stores.sync?.baseOf(this.workspaceId).push());
    await this.put(key, result);
    await this.ask(() => this.removeOldest());
  }

  async reset(): Promise<void> {
    const trash = await makeFolderFor(undefined, this.at('trash', randomUUID()));
    await this.services.blobs.put(this.epochKey, randomUUID());
    await this.services.blobs.removeUnder(this.prefix);
    const caches = [cachesFolder(this.dataDir, this.workspaceId), ...this.format1Caches];
    // A workspace may have none, and what stays in the trash goes with the next reset.
    await Promise.allSettled(caches.map((path) => fs.rename(path, join(trash, randomUUID()))));
    void Promise.allSettled([removeFolder(trash), this.services.layers.removeAllBut(this.workspaceId, [])]);
  }

  /** Has every session take up what a setup has installed for all of them. */
  async noteRun({ home, cache }: UserFolders, sinceMs: number): Promise<void> {
    for (const folder of [home, cache]) if (folder && !folder.from) await noteSetupRun(folder.path, sinceMs);
    for (const folder of this.format1Caches) await removeFolder(folder);
  }

  /** Release 0.1.0 had one for all sessions. */
  private get format1Caches(): string[] {
    return [this.at('cache-of-setup'), this.at('cache-of-sessions')];
  }

  private get dataDir(): string {
    return this.services.stores.dataDir;
  }

  private get prefix(): string {
    return `bases/${this.workspaceId}/results`;
  }

  private get epochKey(): string {
    return `bases/${this.workspaceId}/resets`;
  }

  private put(key: string, value: SetupResult): Promise<void> {
    return this.ask((blobs) => blobs.put(`${this.prefix}/${key}`, JSON.stringify({ format: 1, value })));
  }

  /** A setup waits while the blob store is away. */
  private ask<Answer>(request: (blobs: BlobStore) => Promise<Answer>): Promise<Answer> {
    return withStoreRetry(this.signal, () => request(this.services.blobs));
  }

  private at(...names: string[]): string {
    return environmentFolder(this.dataDir, this.workspaceId, ...names);
  }

  private async removeOldest(): Promise<void> {
    const { blobs, layers } = this.services;
    const newestFirst = (await Array.fromAsync(blobs.list(this.prefix)))
      .filter(({ key }) => !isDraft(key))
      .sort((a, b) => b.modifiedAt - a.modifiedAt);
    for (const { key } of newestFirst.splice(ENVIRONMENT_LIMITS.keptResults)) await blobs.remove(key);
    const kept = await Promise.all(newestFirst.map(({ key }) => this.find(posix.basename(key))));
    await layers.removeAllBut(
      this.workspaceId,
      kept.filter((result) => result !== undefined),
    );
    // Release 0.1.0 kept its results there, as archives.
    await removeFolder(this.at('results'));
  }
}
