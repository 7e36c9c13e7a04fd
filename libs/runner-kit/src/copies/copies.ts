import fs from 'node:fs/promises';
import {
  type PlacedCopy,
  Refusal,
  type Source,
  type SourceAccess,
  type Target,
  type TurnFamily,
  tryEach,
} from '@muster/contracts';
import type { Shell } from '@muster/tools';
import { type CopyFiles, type History, isTargetUnchanged, membersOf, SnapshotStore } from '@muster/workspace';
import pLimit, { type LimitFunction } from 'p-limit';
import { exists, readTextOrEmpty, removeFolder, writeAtomically } from '../folders.ts';
import type { BriefingSource } from '../hooks.ts';
import { singleFlight } from '../single-flight.ts';
import { briefingFiles } from './briefing-files.ts';
import { CopyMaker, type CopyServices, clear } from './copy-maker.ts';
import { checkFolder } from './folder-source.ts';
import type { Marks } from './marks.ts';
import type { OpenCopy } from './open-copy.ts';
import { Origins } from './origins.ts';
import { CloneChanges } from './patch.ts';
import { patchBaseOf } from './patch-base.ts';
import { reduce } from './reduce.ts';
import { isClone, type SetupResult, StoredCopy } from './stored-copy.ts';

/** A copy that has not been used for so long takes no memory. It stays on disk. */
const OPEN_MS = 5 * 60_000;
const GARBAGE_BYTES = 16 * 2 ** 20;

/** The working copies of one runner: it opens them when they are used, and closes or reduces them when they are not. */
export class Copies {
  private readonly opened = new Map<string, Promise<OpenCopy>>();
  /** For work on a copy that is not open. It is opened only after that. */
  private readonly locks = new Map<string, { oneAtATime: LimitFunction; users: number }>();
  /** Shared copies that have the snapshots of a deleted session. */
  private readonly withGarbage = new Set<string>();

  readonly origins: Origins;

  constructor(readonly services: CopyServices) {
    this.origins = new Origins(services);
  }

  get openIds(): string[] {
    return [...this.opened.keys()];
  }

  /** The source as it is to be stored, if it can be used. */
  async checkSource(access: SourceAccess): Promise<Source> {
    const { source } = access;
    const { git, stores } = this.services;
    if (source.kind === 'git') await git.check(source, access);
    return source.kind === 'folder' ? { ...source, path: await checkFolder(source.path, stores.dataDir) } : source;
  }

  /** Makes the copy if it is not on disk. If that fails, the next use tries again. */
  async open(copy: PlacedCopy): Promise<OpenCopy> {
    const make = (): Promise<OpenCopy> =>
      this.exclusively(copy.id, async () =>
        new CopyMaker(this.services, copy, await this.claim(copy)).open(() => this.pin(copy)),
      );
    const opened = await singleFlight(this.opened, copy.id, make, 'until deleted');
    opened.usedAt = Date.now();
    return opened;
  }

  /** The files that a turn's instructions and skills are read from. A copy that is not on disk is not waited for. */
  async forBriefing(copy: PlacedCopy, sources: readonly BriefingSource[]): Promise<CopyFiles> {
    const { clones, git } = this.services;
    if (isClone(copy)) this.origins.beginTurn(copy, !(await this.marks(copy.id).has('base')));
    const fromSnapshot = async (): Promise<CopyFiles | undefined> => {
      const stored = await this.claim(copy);
      const { blueprint } = stored;
      if (blueprint) return briefingFiles(stored.history.store, blueprint.files, stored.at('briefing'), sources);
      if (stored.isOnDisk || !isClone(copy)) return undefined;
      const commit = await this.pin(copy);
      if (!commit) return undefined;
      clones.prepare(copy, commit);
      const mirror = git.mirrorOf(copy);
      const elsewhere = await mirror.submodulePaths(commit);
      return briefingFiles(SnapshotStore.over(mirror.path), commit, stored.at('briefing'), sources, elsewhere);
    };
    const isAtHand = this.opened.has(copy.id) || copy.source.kind === 'folder';
    const fromStore = isAtHand ? undefined : await this.exclusively(copy.id, fromSnapshot);
    if (fromStore) return fromStore;
    const { files, secretFiles } = await this.open(copy);
    await secretFiles.beforeTurn();
    return files;
  }

  /** A copy's history, with all that these turns have changed. A copy that is not on disk is not made for that. */
  async historyOf(copy: PlacedCopy, turns: readonly TurnFamily[]): Promise<History> {
    const stored = this.services.stores.of(copy);
    if (!this.opened.has(copy.id) && copy.source.kind !== 'folder' && !stored.isOnDisk) return stored.history;
    const { tracker } = await this.open(copy);
    await tracker.close(turns.flatMap(membersOf));
    return tracker.history;
  }

  /** Refuses a change if the copy has gone to another runner, or if a path no longer leads where the gate saw. */
  async checkBeforeChange(
    copy: PlacedCopy,
    opened: OpenCopy,
    targets: readonly Target[],
    keepsFresh = false,
    files = opened.files,
  ): Promise<void> {
    if (!keepsFresh && !opened.isTouched) {
      await opened.stored.marks.remove('fresh');
      opened.isTouched = true;
    }
    if (Number(await readTextOrEmpty(opened.stored.at('generation'))) > copy.generation)
      throw new Refusal('unavailable', 'Nothing was done: the working copy has moved to another runner. Try again.');
    for (const target of targets) {
      if (await isTargetUnchanged(files, target)) continue;
      throw new Refusal(
        'conflict',
        `Nothing was done: ${target.path} is not what it was when it was checked. Try again.`,
      );
    }
  }

  async changesOf(copy: PlacedCopy, shell: Shell): Promise<CloneChanges> {
    const { git } = this.services;
    const opened = await this.open(copy);
    const ref = copy.source.kind === 'git' ? copy.source.ref : undefined;
    const base = await patchBaseOf(opened.stored.marks, git.mirrorOf(copy), ref, shell);
    return CloneChanges.of(opened, shell, `${git.pathFromClone(copy)}/objects`, base);
  }

  marks(copyId: string): Marks {
    return new StoredCopy(this.services.stores.dataDir, copyId).marks;
  }

  async addResult(copy: PlacedCopy, result: SetupResult, exclude: () => Promise<unknown>): Promise<void> {
    const opened = await this.open(copy);
    await new CopyMaker(this.services, copy, opened.stored).addResult(opened, result, exclude);
  }

  /** Takes a session's own copy off the disk. Its snapshots have all of it, and its next use makes it again. */
  async reduce(copy: PlacedCopy): Promise<void> {
    if (!this.services.stores.of(copy).isOnDisk) return;
    const opened = await this.open(copy);
    await this.checkBeforeChange(copy, opened, [], true);
    const since = opened.usedAt;
    const isStillIdle = (): boolean => !opened.isHeld && opened.usedAt === since;
    if (!isStillIdle() || !(await reduce(opened, this.services.confinement, isStillIdle)))
      throw new Refusal('conflict', 'The working copy stays on disk, since it is in use.');
    await this.close(opened, async () => {
      await clear(opened.stored);
      await collectGarbage(opened.stored);
    });
  }

  /** Removes a deleted session's own copy. Of a shared one, it removes only what that session's turns had changed. */
  async discard(copyId: string, sessionId: string): Promise<void> {
    const stored = new StoredCopy(this.services.stores.dataDir, copyId);
    const [found] = await Promise.allSettled([this.opened.get(copyId)]);
    const opened = found.status === 'fulfilled' ? found.value : undefined;
    if (copyId === sessionId) {
      const remove = async (): Promise<void> => {
        for (const folder of [stored.folder, stored.history.folder]) await removeFolder(folder);
      };
      this.withGarbage.delete(copyId);
      await opened?.tracker.abandon();
      return opened ? this.close(opened, remove) : this.exclusively(copyId, remove);
    }
    const hadRecords = opened ? await opened.tracker.forget(sessionId) : stored.history.records.forget(sessionId);
    if (hadRecords) this.withGarbage.add(copyId);
    // Where release 0.1.0 kept them, until the copy is next opened.
    for (const name of [`turns/${sessionId}`, `open/${sessionId}.json`]) await removeFolder(stored.at('history', name));
  }

  /** Closes the copies that are not in use, and removes what nothing needs. */
  async clearUp(now: number): Promise<void> {
    const { stores, clones } = this.services;
    const clearUpOne = async (id: string): Promise<void> => {
      const opened = await this.opened.get(id);
      const hasGarbage = this.withGarbage.delete(id);
      if (!opened)
        return hasGarbage ? this.exclusively(id, () => collectGarbage(new StoredCopy(stores.dataDir, id))) : undefined;
      const { stored, tracker } = opened;
      const isIdle = (): boolean => !opened.isHeld && opened.usedAt <= now - OPEN_MS;
      if (isIdle() && (await tracker.finish(async () => isIdle())))
        return this.close(opened, async () => (hasGarbage || (await hasGrown(stored))) && collectGarbage(stored));
      if (hasGarbage) await tracker.withSnapshot(() => collectGarbage(stored));
    };
    await tryEach(new Set([...this.opened.keys(), ...this.withGarbage]), clearUpOne).finally(() =>
      clones.removeOldSpares(),
    );
  }

  private close(opened: OpenCopy, then: () => Promise<unknown>): Promise<void> {
    this.opened.delete(opened.stored.id);
    return this.exclusively(opened.stored.id, async () => {
      await opened.close();
      await then();
    });
  }

  private async exclusively<Result>(copyId: string, work: () => Promise<Result>): Promise<Result> {
    const lock = this.locks.get(copyId) ?? { oneAtATime: pLimit(1), users: 0 };
    this.locks.set(copyId, lock);
    lock.users++;
    try {
      return await lock.oneAtATime(work);
    } finally {
      if (--lock.users === 0) this.locks.delete(copyId);
    }
  }

  /** Writes this runner's generation beside the copy, which shuts out the runner that had it before. */
  private async claim(copy: PlacedCopy): Promise<StoredCopy> {
    const stored = this.services.stores.of(copy);
    await fs.mkdir(stored.folder, { recursive: true, mode: 0o700 });
    if (Number(await readTextOrEmpty(stored.at('generation'))) < copy.generation)
      await writeAtomically(stored.at('generation'), String(copy.generation));
    await stored.moveFormat1Marks();
    const { git } = this.services;
    // If the mirror was lost with the runner's disk and the source is away too, the files are still worth having.
    if (isClone(copy) && (stored.origin.base || stored.isOnDisk) && !(await exists(git.mirrorOf(copy).path)))
      await Promise.allSettled([git.fetch(copy)]);
    return stored;
  }

  /** The commit that a clone begins at. The source is fetched for that once, when the session first needs it. */
  private async pin(copy: PlacedCopy): Promise<string> {
    const { git, stores } = this.services;
    const { marks } = stores.of(copy);
    if ((await marks.has('base')) && (await exists(git.mirrorOf(copy).path))) return marks.read('base');
    const { commit = '', isForeign } = await git.fetch(copy);
    if (commit) await marks.write(isForeign ? 'foreign' : 'fresh');
    await marks.write('base', commit);
    return commit;
  }
}

async function hasGrown({ history, origin }: StoredCopy): Promise<boolean> {
  return (await history.store.bytes()) > 2 * (origin.packedBytes ?? 0) + GARBAGE_BYTES;
}

async function collectGarbage(stored: StoredCopy): Promise<void> {
  const { base, blueprint } = stored.origin;
  await stored.history.collectGarbage([base, blueprint?.files, blueprint?.home].filter((tree) => tree !== undefined));
  stored.note({ packedBytes: await stored.history.store.bytes() });
}
