import fs from 'node:fs';
import { join } from 'node:path';
import type { WorkingCopy } from '@muster/contracts';
import { History, type RawPath, readJson, type SnapshotStore, type Tree, writeJson } from '@muster/workspace';
import { MARKS, Marks } from './marks.ts';

/** What a workspace's setup added to a clone and its home folder. Its trees are in the workspace's shared store. */
export interface SetupResult {
  files: Tree;
  home: Tree;
  /** The highest paths that it added to the clone. */
  added: RawPath[];
  /** Lines for `.git/info/exclude`. */
  exclude: string;
  /** The setup's key for the files as it left them. */
  keyAfter: string;
}

/** All that is needed to make a copy that is not on disk. */
export interface Blueprint {
  files: Tree;
  /** Without it, the home folder has only what the setup put there. */
  home?: Tree | undefined;
  /** In a shared copy: people's own home folders. */
  homes?: Tree | undefined;
  /** For a fork: the branch that it is to be on, and the commit, where `files` has a later one. */
  branch?: string | undefined;
  commit?: string | undefined;
}

/** What turns' snapshots leave out, as it was when the copy last fell idle or was handed on. */
export interface Whole extends Pick<Blueprint, 'home' | 'homes'> {
  /** The snapshot `latest`, with the index and the large files. */
  files?: Tree | undefined;
  latest?: Tree | undefined;
  /** The setup's mark, which `home` goes with. */
  setup: string;
}

/** Who has had a copy's files on disk. */
export interface Custody {
  /** The same is in the file `token`, beside the files that are current. */
  token: string;
  runner: string;
  /** The runners before it whose work is all in the files. */
  earlier: string[] | 'all';
}

export interface Origin {
  /** The snapshot of a clone as it began. */
  base?: Tree | undefined;
  result?: SetupResult | undefined;
  /** Set while the copy is only its snapshots. Whatever is on disk then is left over. */
  blueprint?: Blueprint | undefined;
  whole?: Whole | undefined;
  custody?: Custody | undefined;
  /** Of the store, when its garbage was last collected. */
  packedBytes?: number;
}

/** A clone's index is mostly what its commit has, and would be most of a small snapshot. */
export const INDEX = '.git/index';

/** What is stored of one working copy. Its snapshots in the blob store are the truth, and its folder in `copies/` is a cache. */
export class StoredCopy {
  readonly folder: string;
  readonly history: History;
  readonly marks: Marks;

  constructor(
    readonly dataDir: string,
    readonly id: string,
    blobsFolder: string,
    shared?: SnapshotStore,
  ) {
    this.folder = join(dataDir, 'copies', id);
    this.history = new History(join(blobsFolder, 'snapshots', id), shared);
    this.marks = new Marks(this.history.folder);
  }

  at(...names: string[]): string {
    return join(this.folder, ...names);
  }

  get origin(): Origin {
    return readJson(join(this.history.folder, 'origin.json')) ?? {};
  }

  note(fields: Origin): void {
    writeJson(join(this.history.folder, 'origin.json'), { ...this.origin, ...fields });
  }

  get isOnDisk(): boolean {
    return fs.existsSync(this.at('files')) && !this.origin.blueprint;
  }

  /** Undefined for a copy that is on disk, or has never been made. One whose folder was lost has its latest snapshot. */
  get blueprint(): Blueprint | undefined {
    const { blueprint, whole } = this.origin;
    const latest = fs.existsSync(this.at('files')) ? undefined : this.history.state()?.latest;
    if (blueprint || !latest) return blueprint;
    return { files: (whole?.latest === latest && whole.files) || latest, home: whole?.home, homes: whole?.homes };
  }

  /** Release 0.1.0 kept them beside the files. */
  async moveFormat1Marks(): Promise<void> {
    for (const mark of MARKS.filter((name) => fs.existsSync(this.at(name)))) {
      await this.marks.write(mark, fs.readFileSync(this.at(mark), 'utf8'));
      fs.rmSync(this.at(mark));
    }
  }
}

export const isClone = ({ source }: Pick<WorkingCopy, 'source'>): boolean => source.kind === 'git';
