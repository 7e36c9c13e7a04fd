import { forEachAtOnce } from '@muster/blobs';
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
import { readTextOrEmpty, removeFolder } from '../folders.ts';
import type { BriefingSource } from '../hooks.ts';
import { KeyedLock } from '../keyed-lock.ts';
import { singleFlight } from '../single-flight.ts';
import { briefingFiles } from './briefing-files.ts';
import { acquire, type CopyAtGeneration, claim, pin } from './claim.ts';
import { CopyMaker, type CopyServices, clear } from './copy-maker.ts';
import { checkFolder } from './folder-source.ts';
import { collectGarbage, hasGrown } from './garbage.ts';
import { KeptCalls } from './kept-calls.ts';
import type { Marks } from './marks.ts';
import type { OpenCopy } from './open-copy.ts';
import { Origins } from './origins.ts';
import { CloneChanges } from './patch.ts';
import { patchBaseOf } from './patch-base.ts';
import { noteWhole, reduce } from './reduce.ts';
import { isClone, type SetupResult, type StoredCopy } from './stored-copy.ts';

/** A copy that has not been used for so long takes no memory. It stays on disk. */
const OPEN_MS = 5 * 60_000;

/** The working copies of one runner: it opens them when they are used, and closes or reduces them when they are not. */
export class Copies {
  private readonly opened = new Map<string, Promise<OpenCopy>>();
  /** For work on a copy that is not open. It is opened only after that. */
  private readonly lock = new KeyedLock();
  /** Shared copies that have the snapshots of a deleted session. */
  private readonly withGarbage = new Set<string>();

  readonly origins: Origins;
  readonly keptCalls = new KeptCalls();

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
      this.lock.run(copy.id, async () =>
        new CopyMaker(this.services, copy, await claim(this.services, copy)).open(() => pin(this.services, copy)),
      );
    const opened = await singleFlight(this.opened, copy.id, make, 'until deleted');
    opened.usedAt = Date.now();
    return opened;
  }

  /** The files that a turn's instructions and skills are read from. A copy that is not on disk is not waited for. */
  async forBriefing(copy: PlacedCopy, sources: readonly BriefingSource[]): Promise<CopyFiles> {
    const { clones, git } = this.services;
    if (isClone(copy)) this.origins.beginTurn(copy, !(await (await this.stored(copy)).marks.has('base')));
    const fromSnapshot = async (): Promise<CopyFiles | undefined> => {
      const stored = await claim(this.services, copy);
      const { blueprint } = stored;
      if (blueprint) return briefingFiles(stored.history.store, blueprint.files, stored.at('briefing'), sources);
      if (stored.isOnDisk || !isClone(copy)) return undefined;
      const commit = await pin(this.services, copy);
      if (!commit) return undefined;
      clones.prepare(copy, commit);
      const mirror = git.mirrorOf(copy);
      const elsewhere = await mirror.submodulePaths(commit);
      return briefingFiles(SnapshotStore.over(mirror.path), commit, stored.at('briefing'), sources, elsewhere);
    };
    const isAtHand = this.opened.has(copy.id) || copy.source.kind === 'folder';
    const fromStore = isAtHand ? undefined : await this.lock.run(copy.id, fromSnapshot);
    if (fromStore) return fromStore;
    const { files, secretFiles } = await this.open(copy);
    await secretFiles.beforeTurn();
    return files;
  }

  /** What is stored of a copy, without making it. */
  async stored(copy: CopyAtGeneration): Promise<StoredCopy> {
    return (await this.ifOpen(copy.id))?.stored ?? this.lock.run(copy.id, () => acquire(this.services, copy));
  }

  /** Resolves once a bucket has the copy's files as they are now. The data folder has each snapshot as it is taken. */
  async save(copyId: string, isWhole = false): Promise<void> {
    const { sync } = this.services.stores;
    const opened = sync && (await this.ifOpen(copyId));
    const calls = this.keptCalls.recentIn(copyId);
    const snapshot = (copy: OpenCopy): Promise<void> =>
      copy.tracker.withSnapshot(async () => {
        this.keptCalls.note(copy.stored, calls);
        if (isWhole) await noteWhole(copy, this.services.confinement);
      });
    // If none can be taken, the earlier ones are still stored, and the calls do not count as kept.
    if (opened && !opened.files.isOnHost && (isWhole || calls.size || !opened.tracker.current))
      await Promise.allSettled([snapshot(opened)]);
    await sync?.push(copyId);
  }

  /** Has a bucket get the snapshots that have been taken. Nobody waits for that. */
  pushSoon(copyId: string): void {
    this.services.stores.sync?.pushSoon(copyId);
  }

  /** For a runner that stops, and has nothing running any more: another can go on with all that this one has. */
  async storeAll(): Promise<void> {
    const ids = this.services.stores.sync?.claimedBefore(Number.POSITIVE_INFINITY) ?? [];
    // Turns' files come first, in case time runs out.
    await forEachAtOnce(ids, (id) => Promise.allSettled([this.save(id)]));
    await tryEach(ids, (id) => this.save(id, true));
  }

  /** A copy's history, with all that these turns have changed. A copy that is not on disk is not made for that. */
  async historyOf(copy: PlacedCopy, turns: readonly TurnFamily[]): Promise<History> {
    const stored = await this.stored(copy);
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
    return this.services.stores.byId(copyId).marks;
  }

  async addResult(copy: PlacedCopy, result: SetupResult, exclude: () => Promise<unknown>): Promise<void> {
    const opened = await this.open(copy);
    await new CopyMaker(this.services, copy, opened.stored).addResult(opened, result, exclude);
  }

  /** Takes a session's own copy off the disk. Its snapshots have all of it, and its next use makes it again. */
  async reduce(copy: PlacedCopy): Promise<void> {
    const { sync } = this.services.stores;
    if (!(await this.stored(copy)).isOnDisk) return;
    const opened = await this.open(copy);
    await this.checkBeforeChange(copy, opened, [], true);
    const since = opened.usedAt;
    const isStillIdle = (): boolean => !opened.isHeld && opened.usedAt === since;
    if (!isStillIdle() || !(await reduce(opened, this.services.confinement, isStillIdle)))
      throw new Refusal('conflict', 'The working copy stays on disk, since it is in use.');
    await this.close(opened, async () => {
      await clear(opened.stored);
      await collectGarbage(opened.stored);
      await sync?.push(copy.id);
      await sync?.drop(copy.id);
    });
  }

  /** Removes a deleted session's own copy. Of a shared one, it removes only what that session's turns had changed. */
  async discard(copyId: string, sessionId: string, generation: number | undefined): Promise<void> {
    const { stores } = this.services;
    const stored = stores.byId(copyId);
    if (copyId === sessionId) await stores.sync?.drop(copyId);
    const opened = await this.ifOpen(copyId);
    if (copyId === sessionId) {
      const remove = async (): Promise<void> => {
        for (const folder of [stored.folder, stored.history.folder]) await removeFolder(folder);
      };
      this.withGarbage.delete(copyId);
      this.keptCalls.forget(copyId);
      await opened?.tracker.abandon();
      return opened ? this.close(opened, remove) : this.lock.run(copyId, remove);
    }
    if (generation !== undefined)
      await this.stored({ id: copyId, workspaceId: copyId, source: { kind: 'empty' }, generation });
    const hadRecords = opened ? await opened.tracker.forget(sessionId) : stored.history.records.forget(sessionId);
    if (hadRecords) this.withGarbage.add(copyId);
    await stores.sync?.push(copyId);
    // Where release 0.1.0 kept them, until the copy is next opened.
    for (const name of [`turns/${sessionId}`, `open/${sessionId}.json`]) await removeFolder(stored.at('history', name));
  }

  /** Closes the copies that are not in use, and removes what nothing needs. */
  async clearUp(now: number): Promise<void> {
    const { stores, clones } = this.services;
    const ids = new Set([
      ...this.opened.keys(),
      ...this.withGarbage,
      ...(stores.sync?.claimedBefore(now - OPEN_MS) ?? []),
    ]);
    const jobs = [
      () => tryEach(ids, (id) => this.clearUpOne(id, now)),
      () => clones.removeOldSpares(),
      async () => tryEach(await Array.fromAsync(stores.sync?.toCheck(now) ?? []), (id) => this.removeIfElsewhere(id)),
    ];
    await tryEach(jobs, (job) => job());
  }

  private async clearUpOne(id: string, now: number): Promise<void> {
    const { stores } = this.services;
    const opened = await this.opened.get(id);
    const stored = opened?.stored ?? stores.byId(id);
    const hasGarbage = this.withGarbage.delete(id);
    const release = async (collects: boolean): Promise<void> => {
      if (this.opened.has(id) && !opened) return void (hasGarbage && this.withGarbage.add(id));
      if (collects) await collectGarbage(stored);
      await stores.sync?.release(id, collects);
    };
    if (!opened) return this.lock.run(id, () => release(hasGarbage));
    const { tracker } = opened;
    const isIdle = (): boolean => !opened.isHeld && opened.usedAt <= now - OPEN_MS;
    // A person's shell and a long turn are stored here too, and not only at their end.
    await this.save(id, isIdle());
    if (isIdle() && (await tracker.finish(async () => isIdle())))
      return this.close(opened, async () => release(hasGarbage || (await hasGrown(stored))));
    if (!hasGarbage) return;
    await tracker.withSnapshot(() => collectGarbage(stored));
    await stores.sync?.push(id, true);
  }

  private removeIfElsewhere(id: string): Promise<void> {
    const { stores } = this.services;
    return this.lock.run(id, async () => {
      if (!(await stores.sync?.isElsewhere(id))) return;
      await removeFolder(stores.byId(id).folder);
      await stores.sync?.drop(id);
    });
  }

  private async ifOpen(copyId: string): Promise<OpenCopy | undefined> {
    const [found] = await Promise.allSettled([this.opened.get(copyId)]);
    return found.status === 'fulfilled' ? found.value : undefined;
  }

  /** Its last snapshot has been taken. */
  private close(opened: OpenCopy, then: () => Promise<unknown>): Promise<void> {
    const { stored } = opened;
    this.opened.delete(stored.id);
    return this.lock.run(stored.id, async () => {
      await opened.close();
      this.keptCalls.note(stored, this.keptCalls.recentIn(stored.id));
      await then();
    });
  }
}
