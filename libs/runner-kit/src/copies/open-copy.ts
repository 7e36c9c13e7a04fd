import type { FileSecretStore } from '@muster/blobs';
import { Refusal, type WorkingCopy } from '@muster/contracts';
import type { Mount, MountNamespace, Place } from '@muster/sandbox';
import { CopyFiles, Scanner, SecretFiles, type SnapshotLimits, Tracker, withParents } from '@muster/workspace';
import { DiskUse } from './disk-use.ts';
import { INDEX, isClone, type StoredCopy } from './stored-copy.ts';

/** Each takes a mount in every sandbox. */
const MOST_UNKEPT = 300;

export interface Surroundings {
  limits: SnapshotLimits;
  fileSecrets: FileSecretStore;
  /** What its git borrows. */
  mounts?: readonly Mount[] | undefined;
  /** For a clone that has, or may get, a setup's result as a layer. */
  namespace?: MountNamespace | undefined;
}

/** A working copy that is on disk, and that this runner has in use. */
export class OpenCopy {
  readonly id: string;
  readonly files: CopyFiles;
  readonly place: Place;
  readonly disk: DiskUse;
  readonly scanner: Scanner;
  readonly secretFiles: SecretFiles;
  /** The home folder as the runner reaches it. */
  readonly home: string;
  usedAt = Date.now();
  /** Something other than a setup may have changed it. */
  isTouched = false;
  readonly tracker: Tracker;
  private holds = 0;
  private readonly disks = new Map<string, DiskUse>();

  constructor(
    copy: WorkingCopy,
    readonly stored: StoredCopy,
    private readonly surroundings: Surroundings,
  ) {
    const { limits, mounts, namespace } = surroundings;
    const reach = (path: string): string => namespace?.reach(path) ?? path;
    const sharedWithHost = copy.source.kind === 'folder';
    const workspace = copy.source.kind === 'folder' ? copy.source.path : reach(stored.at('files'));
    this.id = copy.id;
    this.home = reach(stored.at('home'));
    this.place = {
      workspace,
      home: stored.at('home'),
      sharedWithHost,
      mounts,
      namespace,
      shadowFolder: stored.at('git'),
    };
    this.disk = this.diskWith(stored.at('home'), undefined);
    this.files = new CopyFiles(
      workspace,
      sharedWithHost ? { isOnHost: true } : { admit: (bytes) => this.disk.admit(bytes) },
    );
    this.scanner = new Scanner({
      root: workspace,
      store: stored.history.store,
      limits,
      stateFile: stored.history.stateFile,
      listingFile: stored.at('listing'),
      without: isClone(copy) ? [INDEX] : [],
    });
    this.secretFiles = new SecretFiles(this.files, surroundings.fileSecrets, copy.id);
    this.tracker = new Tracker(this.files, stored.history, this.scanner);
  }

  /** Whether any process has it, be that only to read. */
  get isHeld(): boolean {
    return this.holds > 0;
  }

  /** A person's commands count their own home folder and cache, and nobody else's. */
  diskWith(home: string, cache: string | undefined): DiskUse {
    // How large a folder of the host may be is its owner's business, and a layer is not the copy's own.
    const files = this.place.sharedWithHost ? [] : [this.stored.at('files')];
    const folders = [home, this.stored.at('drafts'), ...files, ...(cache ? [cache] : [])] as const;
    const disk = this.disks.get(folders.join()) ?? new DiskUse(folders, this.surroundings.limits.maxBytes, this.disk);
    this.disks.set(folders.join(), disk);
    return disk;
  }

  /** What has no copy, and so is read-only to commands. A build must be able to go on in a folder that it has marked as its cache. */
  unkeptBut(allowed: readonly string[]): string[] {
    const isInCache = (path: string): boolean =>
      withParents(path).some((folder) => this.files.mayHave(`${folder}/CACHEDIR.TAG`));
    const paths = this.tracker.unkept.filter((path) => !allowed.includes(path) && !isInCache(path));
    if (paths.length <= MOST_UNKEPT) return paths;
    throw new Refusal(
      'too_large',
      `It was not run: over ${MOST_UNKEPT} files are too large or closed for a copy to be kept, such as ${paths[0]}. The operator can raise MUSTER_SNAPSHOT_FILE_MIB.`,
    );
  }

  /** Until it is disposed of, the copy stays open and on disk. */
  hold(): Disposable {
    this.holds++;
    return {
      [Symbol.dispose]: () => {
        this.holds--;
        this.usedAt = Date.now();
      },
    };
  }

  /** A home folder is read whole each time, since that is seldom. `homes` has people's own, in a shared copy. */
  async snapshotHome(name: 'home' | 'homes' = 'home'): ReturnType<Scanner['scanEverything']> {
    const { stored } = this;
    const scanner = new Scanner({
      root: name === 'home' ? this.home : stored.at(name),
      store: stored.history.store,
      limits: this.surroundings.limits,
      stateFile: stored.at('home.json'),
      listingFile: stored.at('home-listing'),
    });
    scanner.forget();
    await scanner.scan();
    return scanner.scanEverything();
  }

  async close(): Promise<void> {
    await this.surroundings.namespace?.close();
  }
}
