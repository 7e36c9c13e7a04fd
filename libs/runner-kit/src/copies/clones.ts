import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { WorkingCopy } from '@muster/contracts';
import type { Logger } from '@muster/service-kit';
import { readJson, Scanner, stateOf, type Tree, writeJson } from '@muster/workspace';
import { giveToSandbox, removeFolder, removeOlderThan } from '../folders.ts';
import { branchFor, type GitSources } from '../git/sources.ts';
import type { Confinement } from '../sandbox/confinement.ts';
import { Slots } from '../sandbox/slots.ts';
import { singleFlight } from '../single-flight.ts';
import { measure } from './disk-use.ts';
import { REFRESH_INDEX, succeedsIn } from './own-git.ts';
import { INDEX, type StoredCopy } from './stored-copy.ts';
import type { WorkspaceStores } from './workspace-stores.ts';

const SPARE_MS = 7 * 86_400_000;
/** The next spare waits, so that it does not slow the first command of the session that took the last. */
const NEXT_SPARE_MS = 1000;
/** A smaller clone is made as fast as a spare is brought up to date. */
const LARGE_BYTES = 2 * 2 ** 20;

/**
 * Git reads a file again and again, and stores a copy of it beside the borrowed one, until it has noted the file's
 * stamp as the sandbox shows it, in a later second than the file is from.
 */
const SETTLE_INDEX = `find . -name .git -prune -o ! -type d -newermt '-1 second' -exec touch -h -d '-1 second' {} +; ${REFRESH_INDEX}`;

/** A clone that no session has had. Its folder has `files`, their listing, and this. */
export interface Clone {
  /** Empty in a repository that has none. */
  commit: string;
  /** Whether it has submodules and LFS files. */
  options: string;
  /** The repository has neither, so git alone can take it to another commit. */
  isPlain: boolean;
  /** Its snapshot, in the workspace's shared store. */
  tree: Tree;
  bytes: number;
  madeAt: number;
}

const optionsOf = ({ settings }: WorkingCopy): string => `${Number(settings.submodules)}${Number(settings.lfs)}`;

/**
 * Makes sessions' clones. They borrow the mirror's objects, and one spare for each workspace is made ahead, so that a
 * session does not wait for a checkout.
 */
export class Clones {
  private readonly preparing = new Map<string, Promise<void>>();
  private readonly snapshotting = new Map<string, Promise<Tree>>();
  private readonly slots = new Slots(availableParallelism());
  private readonly stopping = new AbortController();

  constructor(
    private readonly stores: WorkspaceStores,
    private readonly git: GitSources,
    private readonly confinement: Confinement,
    private readonly logger: Logger,
  ) {}

  /** Begins to make a spare, unless there is one. */
  prepare(copy: WorkingCopy, commit: string): void {
    if (this.stopping.signal.aborted || fs.existsSync(this.spareOf(copy))) return;
    // Its workspace may have been deleted since this was planned.
    if (!fs.existsSync(this.git.mirrorOf(copy).path)) return;
    const make = async (): Promise<void> => {
      await using draft = this.draft();
      await this.make(copy, commit, draft.folder);
      await fs.promises.rename(draft.folder, this.spareOf(copy));
    };
    // A session that finds no spare makes its own clone, and is told if that fails too.
    singleFlight(this.preparing, copy.workspaceId, make, 'until done').catch((err) =>
      this.logger.info({ err, workspaceId: copy.workspaceId }, 'no spare clone was made'),
    );
  }

  /** Gives a copy its files and their listing, on its own branch. `beforeMove` is told of them before they appear. */
  async take(
    copy: WorkingCopy,
    commit: string,
    stored: StoredCopy,
    beforeMove: (clone: Clone) => void,
  ): Promise<Clone> {
    await using draft = this.draft();
    const files = join(draft.folder, 'files');
    const toBranch = async (clone: Clone): Promise<Clone> => {
      await this.git.startBranch(copy, files, branchFor(copy.id), commit);
      await giveToSandbox(join(files, '.git'));
      return clone;
    };
    const spare = await this.spareAt(copy, commit, draft.folder)
      .then((found) => found && toBranch(found))
      .catch((err) => this.logger.info({ err, workspaceId: copy.workspaceId }, 'a spare clone could not be used'));
    const clone = spare ?? (await toBranch(await this.make(copy, commit, draft.folder)));
    beforeMove(clone);
    await fs.promises.rename(join(draft.folder, 'listing'), stored.at('listing'));
    await fs.promises.rename(files, stored.at('files'));
    if (clone.bytes >= LARGE_BYTES) setTimeout(() => this.prepare(copy, commit), NEXT_SPARE_MS).unref();
    return clone;
  }

  /** Those of workspaces that nobody has begun a session in for a week. */
  removeOldSpares(): Promise<void> {
    return removeOlderThan(this.spares, SPARE_MS);
  }

  async discardSpare(workspaceId: string): Promise<void> {
    await Promise.allSettled([this.preparing.get(workspaceId)]);
    await removeFolder(this.spareOf({ workspaceId }));
  }

  stop(): void {
    this.stopping.abort();
  }

  private get spares(): string {
    return join(this.stores.dataDir, 'copies', 'spares');
  }

  private spareOf({ workspaceId }: Pick<WorkingCopy, 'workspaceId'>): string {
    return join(this.spares, workspaceId);
  }

  private baseFile(copy: WorkingCopy, commit: string): string {
    return join(this.stores.sharedBy(copy.workspaceId).folder, 'commits', `${commit}-${optionsOf(copy)}.json`);
  }

  private draft(): AsyncDisposable & { folder: string } {
    const folder = join(this.spares, `draft-${randomUUID()}`);
    fs.mkdirSync(this.spares, { recursive: true, mode: 0o700 });
    return { folder, [Symbol.asyncDispose]: () => removeFolder(folder) };
  }

  private scannerIn(folder: string, { workspaceId }: WorkingCopy): Scanner {
    return new Scanner({
      root: join(folder, 'files'),
      store: this.stores.sharedBy(workspaceId),
      limits: this.stores.limits,
      stateFile: join(folder, 'files.json'),
      listingFile: join(folder, 'listing'),
      without: [INDEX],
    });
  }

  /** Of several runners, the one whose rename succeeds has the spare. */
  private async spareAt(copy: WorkingCopy, commit: string, folder: string): Promise<Clone | undefined> {
    await Promise.allSettled([this.preparing.get(copy.workspaceId)]);
    if (!fs.existsSync(this.spareOf(copy))) return undefined;
    fs.renameSync(this.spareOf(copy), folder);
    const spare = readJson<Clone>(join(folder, 'clone.json'));
    if (spare?.options !== optionsOf(copy)) return undefined;
    if (spare.commit === commit) return spare;
    if (!spare.commit || !commit || !spare.isPlain || !(await this.git.isPlain(copy, commit))) return undefined;

    await this.git.moveTo(join(folder, 'files'), commit);
    await this.handOver(copy, folder);
    const tree = await this.scannerIn(folder, copy).scan();
    writeJson(this.baseFile(copy, commit), tree);
    return { ...spare, commit, tree };
  }

  private async make(copy: WorkingCopy, commit: string, folder: string): Promise<Clone> {
    using slot = await this.slots.take(copy.workspaceId, this.stopping.signal);
    if (!slot) throw new Error('The runner is stopping.');
    await removeFolder(folder);
    await fs.promises.mkdir(join(folder, 'files'), { recursive: true });
    this.git.linkMirrors(folder);
    const madeAt = Date.now();
    const isPlain = await this.git.clone(copy, join(folder, 'files'), commit);
    const bytes = await measure([join(folder, 'files')]);
    await this.handOver(copy, folder);
    const clone = {
      commit,
      options: optionsOf(copy),
      isPlain,
      bytes,
      madeAt,
      tree: await this.snapshot(copy, commit, folder),
    };
    writeJson(join(folder, 'clone.json'), clone);
    return clone;
  }

  private async handOver(copy: WorkingCopy, folder: string): Promise<void> {
    const workspace = join(folder, 'files');
    await giveToSandbox(workspace);
    const place = { workspace, home: workspace, mounts: this.git.mountsFor(copy.workspaceId) };
    await succeedsIn(this.confinement, place, SETTLE_INDEX);
  }

  /** Clones of one commit have the same files, so only the first is read. */
  private async snapshot(copy: WorkingCopy, commit: string, folder: string): Promise<Tree> {
    const scanner = this.scannerIn(folder, copy);
    const file = this.baseFile(copy, commit);
    const scan = async (): Promise<Tree> => {
      // What other runners have stored is then not stored again. Without it, the snapshot is only larger.
      await Promise.allSettled([this.stores.sync?.baseOf(copy.workspaceId).pull()]);
      writeJson(file, await scanner.scan());
      return scanner.latest;
    };
    const tree = readJson<Tree>(file) ?? (await singleFlight(this.snapshotting, file, scan, 'until done'));
    if (scanner.latest !== tree) await scanner.assume(stateOf(tree));
    return tree;
  }
}
