import fs from 'node:fs/promises';
import type { BlobStore, FileSecretStore } from '@muster/blobs';
import { isDiskFull, quoted, Refusal, type WorkingCopy } from '@muster/contracts';
import { ownerOf } from '@muster/sandbox';
import {
  type Change,
  changesFile,
  EMPTY_TREE,
  gitFolderOf,
  highestIgnored,
  importFormat1,
  restoreAll,
  restoreMissing,
  stateOf,
  type Tree,
  topAmong,
  type Version,
} from '@muster/workspace';
import type { MirrorArchives } from '../bucket/mirror-archives.ts';
import { exists, giveToSandbox, makeFolderFor, removeFolder } from '../folders.ts';
import type { GitSources } from '../git/sources.ts';
import type { Confinement } from '../sandbox/confinement.ts';
import type { Clone, Clones } from './clones.ts';
import { takeCustody } from './custody.ts';
import { checkFolder } from './folder-source.ts';
import { INDEX_CHANGES, RESTORE_INDEX } from './index-changes.ts';
import type { Layers } from './layers.ts';
import { partly } from './marks.ts';
import { OpenCopy } from './open-copy.ts';
import { REFRESH_INDEX, RESET_INDEX, succeedsIn } from './own-git.ts';
import { type Blueprint, INDEX, isClone, type SetupResult, type StoredCopy } from './stored-copy.ts';
import type { WorkspaceStores } from './workspace-stores.ts';

export interface CopyServices {
  stores: WorkspaceStores;
  git: GitSources;
  clones: Clones;
  layers: Layers;
  confinement: Confinement;
  fileSecrets: FileSecretStore;
  blobs: BlobStore;
  archives: MirrorArchives;
}

const wantedBy = (changes: readonly Change[]): Map<string, Version> =>
  new Map(changes.map(({ path, after }) => [path, after]));

/** Removes a copy's files, and all that goes with them. */
export async function clear(stored: StoredCopy): Promise<void> {
  const names = ['files', 'home', 'overlay', 'layer', 'listing', 'home-listing', 'home.json', 'briefing', 'homes'];
  for (const name of names) if (await exists(stored.at(name))) await removeFolder(stored.at(name));
}

/** Puts one working copy on disk, from its source or from its snapshots, and opens it. */
export class CopyMaker {
  constructor(
    private readonly services: CopyServices,
    private readonly copy: WorkingCopy,
    private readonly stored: StoredCopy,
  ) {}

  /** `pin` gives the commit that a new clone begins at. */
  async open(pin: () => Promise<string>): Promise<OpenCopy> {
    const { copy, stored } = this;
    const wereOnDisk = copy.source.kind === 'folder' ? await exists(stored.at('home')) : stored.isOnDisk;
    if (!wereOnDisk) await this.reviewSetup();
    const opened = await this.make(pin);
    await takeCustody(stored, wereOnDisk).catch(async (error) => {
      await opened.close();
      throw error;
    });
    return opened;
  }

  /** A setup is due again if what it put in the home folder has not been kept. */
  private async reviewSetup(): Promise<void> {
    const { marks, origin } = this.stored;
    const mark = await marks.read('setup');
    const isKept = origin.blueprint?.home || [origin.whole?.setup, origin.result?.keyAfter].includes(mark);
    if (mark && !isKept) await marks.write('setup', partly(mark));
  }

  private async make(pin: () => Promise<string>): Promise<OpenCopy> {
    const { copy, stored } = this;
    if (copy.source.kind === 'folder') return this.opened(async () => {});
    if (isClone(copy)) this.services.git.linkMirrors(stored.folder);
    const { blueprint } = stored;
    if (blueprint) return this.revive(blueprint);
    if (stored.isOnDisk) return this.opened((opened) => this.mountAgain(opened));
    if (!isClone(copy)) {
      await this.makeEmpty();
      return this.opened(async () => {});
    }
    const clone = await this.services.clones.take(copy, await pin(), stored, ({ tree }) => {
      stored.note({ base: tree });
      stored.history.saveState(stateOf(tree));
    });
    return this.opened(async ({ scanner, tracker, disk }) => {
      await scanner.scanFolder('.git');
      tracker.assumeCurrent();
      disk.assume(clone.bytes);
    });
  }

  /** Adds a setup's result to a clone. What is at a path already stays. `exclude` has git ignore it. */
  async addResult(opened: OpenCopy, result: SetupResult, exclude: () => Promise<unknown>): Promise<void> {
    const { stored } = this;
    const { store } = stored.history;
    const { scanner, place } = opened;
    // A process that has the folder from before the mount would write past it.
    const canMount = !opened.isHeld && !this.services.layers.isUnder(stored) && (await stored.marks.has('fresh'));
    await opened.tracker.withSnapshot(async (now) => {
      await exclude();
      if (!place.namespace || !canMount) {
        await restoreMissing(place.workspace, store, result.files);
        await restoreMissing(opened.home, store, result.home);
        if (!this.services.layers.isUnder(stored)) stored.note({ result });
        return scanner.scan();
      }
      stored.note({ result });
      const listing = await this.services.layers.mount(this.copy.workspaceId, result, stored, place.namespace);
      const latest = await this.withResult(
        result.exclude ? await scanner.scanPaths(['.git/info/exclude']) : now,
        result,
      );
      return scanner.assumeAdded({ ...scanner.state, latest }, listing);
    });
  }

  private async withResult(tree: Tree, result: SetupResult): Promise<Tree> {
    const { store } = this.stored.history;
    return store.edit(tree, await store.grafts(result.files, result.added));
  }

  private async makeEmpty(): Promise<void> {
    const draft = this.stored.at('draft-files');
    await fs.mkdir(draft, { recursive: true });
    await giveToSandbox(draft);
    await fs.rename(draft, this.stored.at('files'));
  }

  private async opened(complete: (opened: OpenCopy) => Promise<unknown>): Promise<OpenCopy> {
    const { copy, stored } = this;
    const { stores, git, confinement } = this.services;
    const { source } = copy;
    if (source.kind === 'folder' && (await checkFolder(source.path, stores.dataDir)) !== source.path)
      throw new Refusal('invalid_source', `${source.path} has become a link to another folder.`);
    await fs.mkdir(stored.at('home'), { recursive: true, mode: 0o700 });
    const owner = ownerOf(source.kind === 'folder' ? source.path : stored.at('files'));
    if (owner) await fs.chown(stored.at('home'), owner.uid, owner.gid);

    const mayHaveLayer = isClone(copy) && Boolean(copy.settings.setup || stored.origin.result);
    const opened = new OpenCopy(copy, stored, {
      limits: stores.limits,
      fileSecrets: this.services.fileSecrets,
      mounts: isClone(copy) ? git.mountsFor(copy.workspaceId) : undefined,
      namespace: mayHaveLayer ? await confinement.openMountNamespace() : undefined,
    });
    try {
      await complete(opened);
      await opened.tracker.recover();
      await this.importOldHistory(opened);
      return opened;
    } catch (error) {
      await opened.close();
      throw error;
    }
  }

  /** On a full disk it stays for the next time, so that a command can make room. */
  private async importOldHistory({ tracker }: OpenCopy): Promise<void> {
    const folder = this.stored.at('history');
    if (!(await exists(folder))) return;
    await tracker
      .withSnapshot((now) => importFormat1(folder, this.stored.history, now))
      .catch((error) => (isDiskFull(error) ? undefined : Promise.reject(error)));
  }

  /** Where the layer cannot be mounted, the copy gets what its latest snapshot has of it as files of its own. */
  private async mountAgain({ place, scanner }: OpenCopy): Promise<void> {
    const { stored } = this;
    const { layers } = this.services;
    const { result } = stored.origin;
    if (!result || !layers.isUnder(stored)) return;
    if (place.namespace && layers.canMountAgain(stored))
      return void (await layers.mount(this.copy.workspaceId, result, stored, place.namespace));
    const { store } = stored.history;
    await restoreMissing(stored.at('files'), store, scanner.latest);
    await restoreMissing(stored.at('home'), store, result.home);
    for (const name of ['layer', 'overlay']) await removeFolder(stored.at(name));
  }

  /** A clone is quicker to make than all its files are to restore. Without the source, the snapshots alone will do. */
  private async startOver(): Promise<Clone | undefined> {
    const { copy, stored } = this;
    await clear(stored);
    const take = async (): Promise<Clone> =>
      this.services.clones.take(copy, await stored.marks.read('base'), stored, () => {});
    const clone = isClone(copy) ? await take().catch(() => undefined) : undefined;
    if (!clone) await this.makeEmpty();
    return clone;
  }

  /** The blueprint stays until all is in place, so after a crash this starts over. */
  private async revive(blueprint: Blueprint): Promise<OpenCopy> {
    const { stored } = this;
    const { store } = stored.history;
    const { result } = stored.origin;
    stored.note({ blueprint });
    const clone = await this.startOver();
    return this.opened(async (opened) => {
      const { place, scanner, files } = opened;
      // This clone's .git is not that of the first one at its commit.
      let from = clone ? await scanner.treeWithFolder(clone.tree, '.git') : EMPTY_TREE;
      const isLayered = result && place.namespace;
      if (isLayered) {
        await this.services.layers.mount(this.copy.workspaceId, result, stored, isLayered);
        from = await this.withResult(from, result);
      }
      const changes = (await store.diff(from, blueprint.files)).filter(({ after }) => after?.kind !== 'unkept');
      const losesGit = changes.some(({ path, after }) => path === '.git/HEAD' && !after);
      const wanted = new Map([...(losesGit ? [[INDEX, null] as const] : []), ...wantedBy(changes)]);
      // Times are not kept. What was built is given an earlier one than any source, so that no stale build passes for new.
      await restoreAll(files.root, store, wanted, new Date((clone?.madeAt ?? Date.now()) - 3000));
      const written = changes.filter((change) => change.after && changesFile(change) && !gitFolderOf(change.path));
      const ignored = await highestIgnored(
        files,
        written.map(({ path }) => path),
      );
      if (ignored.size || clone)
        await restoreAll(files.root, store, wantedBy(written.filter(({ path }) => !topAmong(ignored, path))));
      const home = blueprint.home ?? result?.home ?? EMPTY_TREE;
      await restoreAll(opened.home, store, wantedBy(await store.diff(isLayered ? result.home : EMPTY_TREE, home)));
      if (blueprint.homes) {
        await giveToSandbox(await makeFolderFor(undefined, stored.at('homes')));
        await restoreAll(stored.at('homes'), store, await store.list(blueprint.homes));
      }

      const steps = this.gitSteps(blueprint, changes);
      if (files.mayHave('.git/HEAD')) await succeedsIn(this.services.confinement, place, steps.join('; '));
      await scanner.assume({ ...scanner.state, doubted: [] });
      await scanner.scanFolder('.git');
      await scanner.scanPaths(scanner.state.unkept);
      opened.tracker.assumeCurrent();
      stored.note({ blueprint: undefined });
    });
  }

  private gitSteps({ branch, commit }: Blueprint, restored: readonly Change[]): string[] {
    const has = (wanted: string): boolean => restored.some(({ path }) => path === wanted);
    const hasIndexChanges = !has(INDEX) && has(`${INDEX_CHANGES}/index`);
    const ref = quoted(`refs/heads/${branch}`);
    return [
      ...(hasIndexChanges ? [RESTORE_INDEX] : []),
      ...(branch ? [`git update-ref ${ref} HEAD`, `git symbolic-ref HEAD ${ref}`] : []),
      ...(commit ? ['git rebase --quit', `git reset --quiet ${quoted(commit)} --`] : []),
      isClone(this.copy) && !has(INDEX) && !hasIndexChanges ? RESET_INDEX : REFRESH_INDEX,
    ];
  }
}
