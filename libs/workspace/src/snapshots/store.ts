import fs from 'node:fs/promises';
import { join, relative } from 'node:path';
import pLimit from 'p-limit';
import { BlobReader } from './blob-reader.ts';
import { type Edit, type Edits, importStream } from './fast-import.ts';
import { type Bytes, fieldsOf, linesOf, readOutput, streamOutput } from './run-program.ts';
import { entryAt, escaped, unescaped } from './tree-format.ts';
import {
  asFile,
  type Change,
  changesFile,
  EMPTY_TREE,
  type Entry,
  isUtf8Path,
  type RawPath,
  shownPath,
  type Tree,
} from './versions.ts';

const MOST_PACKS = 40;
const MOST_ARGUMENTS = 200;
const SETTINGS = [
  'core.compression=1',
  'core.bigFileThreshold=16m',
  'core.protectNTFS=false',
  'core.fsync=objects,pack-metadata',
  'fastimport.unpackLimit=0',
  'pack.threads=1',
  'pack.writeReverseIndex=false',
].flatMap((setting) => ['-c', setting]);

export interface LineCounts {
  added: number;
  removed: number;
}

/**
 * Snapshots, as trees in a bare git repository that no command can reach. Git never looks at a working copy: it is
 * given the content.
 */
export class SnapshotStore {
  /** Off where something else merges them. */
  mergesPacks = true;
  private made: Promise<unknown> | undefined;
  private edits = 0;
  private collecting: Promise<unknown> = Promise.resolve();
  /** A comparison makes trees that nothing else needs. */
  private readonly comparing = new Set<Promise<void>>();
  /** Merges of packs run one at a time. */
  private readonly merges = pLimit(1);

  /** What `shared` has is not stored here again. */
  constructor(
    readonly folder: string,
    readonly shared?: SnapshotStore,
  ) {}

  /** A repository that is there already, to read from. */
  static over(folder: string): SnapshotStore {
    return Object.assign(new SnapshotStore(folder), { made: Promise.resolve() });
  }

  /** Returns the tree that these edits make of another. It is on disk by then. */
  async edit(tree: Tree, edits: Edits, isPlain = false): Promise<Tree> {
    const args = ['fast-import', '--quiet', '--done', '--depth=0'];
    this.edits++;
    const answer = await readOutput(this.git(args, importStream(tree, edits, isPlain)))
      .catch(async (error) => {
        // What it had written would keep a full disk full.
        if (this.edits === 1) await this.removeAll('{fast_import_crash_*,objects/pack/tmp_pack_*}');
        throw error;
      })
      .finally(() => this.edits--);
    // A failed merge leaves the packs as they were, and the next edit tries again.
    if (this.mergesPacks) this.merges(() => this.mergePacks()).catch(() => {});
    return /^040000 tree (\w+)/.exec(answer)?.[1] ?? EMPTY_TREE;
  }

  /** With `paths`, at least what differs at and under those. */
  async diff(from: Tree, to: Tree, paths?: readonly RawPath[]): Promise<Change[]> {
    if (from === to || paths?.length === 0) return [];
    const named = paths && paths.length <= MOST_ARGUMENTS && paths.every(isUtf8Path) ? paths : [];
    const args = ['diff-tree', '-r', '-z', '--no-renames', from, to, '--', ...named.map(escaped).map(shownPath)];
    const changes = new Map<RawPath, Change>();
    const note = (side: 'before' | 'after', found: ReturnType<typeof entryAt>): void => {
      if (!found) return;
      const change = changes.get(found.path) ?? { path: found.path, before: null, after: null };
      change[side] = found.entry;
      changes.set(found.path, change);
    };
    let header: string | undefined;
    for await (const fields of fieldsOf(this.git(args))) {
      for (const field of fields) {
        if (header === undefined) header = field;
        else {
          const [oldMode = '', newMode = '', oldId = '', newId = ''] = header.slice(1).split(' ');
          note('before', entryAt(field, oldMode, oldId));
          note('after', entryAt(field, newMode, newId));
          header = undefined;
        }
      }
    }
    return [...changes.values()];
  }

  /** All that a tree has, or with `paths`, at least what is at and under those. */
  async list(tree: Tree, paths?: readonly RawPath[]): Promise<Map<RawPath, Entry>> {
    const added = await this.diff(EMPTY_TREE, tree, paths);
    return new Map(added.flatMap(({ path, after }) => (after ? [[path, after]] : [])));
  }

  /** The edits that put what `tree` has at these paths into another tree, without going through what is under them. */
  async grafts(tree: Tree, paths: readonly RawPath[]): Promise<Edit[]> {
    const wanted = new Set(paths);
    const named = paths.length <= MOST_ARGUMENTS && paths.every(isUtf8Path);
    const scope = named ? ['--', ...paths.map(escaped).map(shownPath)] : [];
    const listed = paths.length
      ? await readOutput(this.git(['ls-tree', '-z', '-t', ...(named ? [] : ['-r']), tree, ...scope]))
      : '';
    return listed.split('\0').flatMap((line) => {
      const [, gitMode = '', id = '', name = ''] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(line) ?? [];
      const entry = gitMode === '040000' ? { tree: id } : entryAt(name, gitMode, id)?.entry;
      return entry && wanted.has(unescaped(name)) ? [[unescaped(name), entry] as const] : [];
    });
  }

  /** The content of these entries, one after another. */
  read(entries: readonly Entry[]): BlobReader {
    return new BlobReader(this.git(['cat-file', '--batch', '--buffer'], linesOf(entries.map(({ id }) => id))));
  }

  /** A file that git takes for binary has no counts. */
  async countLines(changes: readonly Change[]): Promise<Map<RawPath, LineCounts>> {
    const counts = new Map<RawPath, LineCounts>();
    for await (const fields of fieldsOf(this.compare(changes, ['-z', '--numstat']))) {
      for (const field of fields) {
        const [, added, removed, path] = /^(\d+)\t(\d+)\t(.*)$/s.exec(field) ?? [];
        if (path) counts.set(path, { added: Number(added), removed: Number(removed) });
      }
    }
    return counts;
  }

  /** For `git apply`, with binary files too. */
  patch(changes: readonly Change[]): AsyncGenerator<Buffer> {
    return this.compare(changes, ['--patch', '--binary']);
  }

  /** Gives another store these trees, less what the shared store has. */
  async copyTo(other: SnapshotStore, trees: Iterable<Tree>): Promise<void> {
    await other.make();
    await this.pack(other.folder, trees, ['--window=0']);
  }

  /** Removes all that these trees do not need. No snapshot may be taken meanwhile. */
  async keepOnly(trees: Iterable<Tree>): Promise<void> {
    const mergesDone = this.merges(() => {});
    this.collecting = Promise.allSettled([mergesDone, ...this.comparing]).then(async () => {
      const name = await this.pack(this.folder, trees, []);
      await this.removeAll(`objects/pack/!(pack-${name}.*)`);
    });
    await this.collecting;
  }

  async bytes(): Promise<number> {
    let sum = 0;
    for await (const name of fs.glob('objects/pack/*.pack', { cwd: this.folder }))
      sum += (await fs.stat(join(this.folder, name))).size;
    return sum;
  }

  private async *compare(changes: readonly Change[], options: readonly string[]): AsyncGenerator<Buffer> {
    const files = changes.filter(changesFile);
    if (!files.length) return;
    const sides = (['before', 'after'] as const).flatMap((side) =>
      files.flatMap((change) => (asFile(change[side]) ? [[`${side}/${change.path}`, change[side]] as const] : [])),
    );
    await Promise.allSettled([this.collecting]);
    const { promise, resolve } = Promise.withResolvers<void>();
    this.comparing.add(promise);
    using _ = { [Symbol.dispose]: () => void (this.comparing.delete(promise) && resolve()) };
    const both = await this.edit(EMPTY_TREE, sides, true);
    const treeOf = (side: 'before' | 'after'): string =>
      files.some((change) => asFile(change[side])) ? `${both}:${side}` : EMPTY_TREE;
    yield* this.git(['diff-tree', '-r', '--no-renames', ...options, treeOf('before'), treeOf('after')]);
  }

  private async pack(folder: string, trees: Iterable<Tree>, options: readonly string[]): Promise<string> {
    const args = ['pack-objects', '--quiet', '--revs', '--local', '--delta-base-offset', ...options];
    const roots = linesOf(new Set([EMPTY_TREE, ...trees]));
    return (await readOutput(this.git([...args, join(folder, 'objects/pack/pack')], roots))).trim();
  }

  /** Each edit makes a pack, and git slows down with their number. */
  private async mergePacks(): Promise<void> {
    if ((await fs.readdir(join(this.folder, 'objects/pack'))).length <= 2 * MOST_PACKS) return;
    await readOutput(this.git(['repack', '-d', '-l', '-q', '-n', '--geometric=2', '--no-write-bitmap-index']));
  }

  private async removeAll(pattern: string): Promise<void> {
    for await (const name of fs.glob(pattern, { cwd: this.folder }))
      await fs.rm(join(this.folder, name), { force: true });
  }

  private async *git(args: readonly string[], input?: Bytes): AsyncGenerator<Buffer> {
    await this.make();
    yield* streamOutput('git', [`--git-dir=${this.folder}`, ...SETTINGS, ...args], input);
  }

  /** Makes the repository, unless it is there. */
  make(): Promise<unknown> {
    this.made ??= this.initialise().catch((error) => {
      this.made = undefined;
      throw error;
    });
    return this.made;
  }

  /** This is all that git needs of a repository, and unlike `git init`, two runners can do it at once. */
  private async initialise(): Promise<void> {
    await this.shared?.make();
    for (const name of ['objects/pack', 'objects/info', 'refs'])
      await fs.mkdir(join(this.folder, name), { recursive: true, mode: 0o700 });
    const objectsOf = ({ folder }: SnapshotStore): string => join(folder, 'objects');
    const files = {
      HEAD: 'ref: refs/heads/unused\n',
      ...(this.shared && { 'objects/info/alternates': `${relative(objectsOf(this), objectsOf(this.shared))}\n` }),
    };
    for (const [name, text] of Object.entries(files))
      await fs.writeFile(join(this.folder, name), text, { flag: fs.constants.O_WRONLY | fs.constants.O_CREAT });
  }
}
