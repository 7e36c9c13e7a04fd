import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { CopyServices, OpenCopy, SetupResult } from '@muster/runner-kit';
import {
  cachesFolder,
  environmentFolder,
  makeFolderFor,
  noteSetupRun,
  readTextOrEmpty,
  removeFolder,
  type UserFolders,
  writeAtomically,
} from '@muster/runner-kit';
import { EMPTY_TREE, gitFolderOf, readJson, writeJson } from '@muster/workspace';
import { ENVIRONMENT_LIMITS } from '../contract/values.ts';

/** What one workspace's setup has added to a clone and its home folder, by the key that it ran for. */
export class SetupResults {
  constructor(
    private readonly services: CopyServices,
    private readonly workspaceId: string,
  ) {}

  find(key: string): SetupResult | undefined {
    return readJson(join(this.folder, key));
  }

  /** It changes with each reset. */
  epoch(): Promise<string> {
    return readTextOrEmpty(this.at('resets'));
  }

  markUsed(key: string): Promise<void> {
    return fs.utimes(join(this.folder, key), new Date(), new Date());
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
    writeJson(join(this.folder, key), result);
    await this.removeOldest();
  }

  async reset(): Promise<void> {
    const trash = await makeFolderFor(undefined, this.at('trash', randomUUID()));
    await writeAtomically(this.at('resets'), randomUUID());
    await removeFolder(this.folder);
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

  private get folder(): string {
    return join(this.services.stores.sharedBy(this.workspaceId).folder, 'results');
  }

  private at(...names: string[]): string {
    return environmentFolder(this.dataDir, this.workspaceId, ...names);
  }

  private async removeOldest(): Promise<void> {
    const keys = (await fs.readdir(this.folder)).filter((name) => !name.includes('.'));
    const dated = await Promise.all(
      keys.map(async (key) => ({ key, usedAt: (await fs.stat(join(this.folder, key))).mtimeMs })),
    );
    const newestFirst = dated.sort((a, b) => b.usedAt - a.usedAt).map(({ key }) => key);
    for (const key of newestFirst.splice(ENVIRONMENT_LIMITS.keptResults))
      await fs.rm(join(this.folder, key), { force: true });
    await this.services.layers.removeAllBut(
      this.workspaceId,
      newestFirst.flatMap((key) => this.find(key) ?? []),
    );
    // Release 0.1.0 kept its results there, as archives.
    await removeFolder(this.at('results'));
  }
}
