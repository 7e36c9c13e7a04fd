import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import { basename, join } from 'node:path';
import { type BlobStore, download, forEachAtOnce, unlessMissing, upload } from '@muster/blobs';
import pLimit from 'p-limit';
import { BARE_ENV } from '../git/access.ts';
import { hostGitBytes } from '../git/host-git.ts';

const MOST_PACKS = 40;
/** A pack counts once it has its index, so that comes last and goes first. */
const PARTS = ['pack', 'idx'];

const namesAmong = (paths: readonly string[]): string[] =>
  paths.flatMap((path) => /^(pack-\w+)\.idx$/.exec(basename(path))?.[1] ?? []);

/**
 * A folder of git packs to which every runner adds, with its counterpart in the blob store. No object is ever taken out:
 * a pack is removed only after a pack with a new name has all of its objects. So writers need no lock.
 */
export class PackFolder {
  readonly packs: string;
  /** It has an empty file for each pack that the store has had. */
  private readonly marks: string;
  private readonly oneAtATime = pLimit(1);

  /** `gitDir` is a repository with the same kind of object ids. */
  constructor(
    private readonly blobs: BlobStore,
    private readonly prefix: string,
    private readonly folder: string,
    private readonly gitDir = folder,
  ) {
    this.packs = join(folder, 'objects/pack');
    this.marks = join(folder, 'stored');
  }

  /** Gets what other runners have added. */
  pull(): Promise<void> {
    return this.oneAtATime(() => this.receive());
  }

  /** Stores the packs that are new here. If there are none, it makes no request. */
  push(): Promise<void> {
    return this.oneAtATime(async () => {
      const stored = await this.stored();
      const added = (await this.local()).filter((name) => !stored.has(name));
      for (const name of added) await this.send(name);
      if (added.length && (await this.remote()).length > MOST_PACKS) await this.merge();
    });
  }

  async local(): Promise<string[]> {
    return namesAmong((await fs.readdir(this.packs).catch(unlessMissing)) ?? []);
  }

  private async remote(): Promise<string[]> {
    return namesAmong(await Array.fromAsync(this.blobs.list(`${this.prefix}/objects/pack`), ({ key }) => key));
  }

  private async stored(): Promise<Set<string>> {
    return new Set(await fs.readdir(this.marks).catch(unlessMissing));
  }

  private async receive(): Promise<void> {
    let remote: string[] = [];
    let hasNews = false;
    // One that goes meanwhile has been merged into one that the next listing has.
    for (let gone: string[] = [], isFirst = true; isFirst || gone.length; isFirst = false) {
      remote = await this.remote();
      if (gone.some((name) => remote.includes(name))) throw new Error(`A pack of ${this.prefix} is missing.`);
      const local = await this.local();
      gone = [];
      await forEachAtOnce(
        remote.filter((name) => !local.includes(name)),
        async (name) => {
          await this.mark(name);
          for (const file of filesOf(name))
            if (!(await download(this.blobs, this.keyOf(file), join(this.packs, file)))) return void gone.push(name);
          hasNews = true;
        },
      );
    }
    if (hasNews) for (const name of await this.stored()) if (!remote.includes(name)) await this.removeLocal(name);
  }

  private async send(name: string): Promise<void> {
    for (const file of filesOf(name)) await upload(this.blobs, this.keyOf(file), join(this.packs, file));
    await this.mark(name);
  }

  /** Leaves the packs that are much larger than all the smaller ones together, so no object is packed again often. */
  private async merge(): Promise<void> {
    await this.receive();
    const stored = await this.stored();
    const sized = await Array.fromAsync(
      (await this.local()).filter((name) => stored.has(name)),
      async (name) => ({ name, size: (await fs.stat(join(this.packs, `${name}.pack`))).size }),
    );
    sized.sort((a, b) => a.size - b.size);
    const sumBefore = (at: number): number => sized.slice(0, at).reduce((sum, { size }) => sum + size, 0);
    const last = sized.findLastIndex(({ size }, at) => size <= 2 * sumBefore(at));
    const names = sized.slice(0, last + 1).map(({ name }) => name);
    if (!names.length) return;

    await using draft = await fs.mkdtempDisposable(join(this.folder, 'tmp_merge_'));
    const args = ['pack-objects', '--quiet', '--stdin-packs', '--delta-base-offset', join(draft.path, 'pack')];
    const id = await hostGitBytes([`--git-dir=${this.gitDir}`, ...args], {
      env: { ...BARE_ENV, GIT_OBJECT_DIRECTORY: join(this.folder, 'objects') },
      input: names.map((name) => `${name}.pack\n`).join(''),
    });
    const merged = `pack-${randomBytes(20).toString('hex')}`;
    for (const part of PARTS)
      await fs.rename(join(draft.path, `pack-${id.toString().trim()}.${part}`), join(this.packs, `${merged}.${part}`));
    await this.send(merged);
    await forEachAtOnce(names, async (name) => {
      for (const file of filesOf(name).toReversed()) await this.blobs.remove(this.keyOf(file));
      await this.removeLocal(name);
    });
  }

  private async mark(name: string): Promise<void> {
    await fs.mkdir(this.marks, { recursive: true, mode: 0o700 });
    await fs.writeFile(join(this.marks, name), '');
  }

  private async removeLocal(name: string): Promise<void> {
    for (const file of [...filesOf(name).toReversed(), `${name}.rev`])
      await fs.rm(join(this.packs, file), { force: true });
    await fs.rm(join(this.marks, name), { force: true });
  }

  private keyOf(file: string): string {
    return `${this.prefix}/objects/pack/${file}`;
  }
}

export const filesOf = (pack: string): string[] => PARTS.map((part) => `${pack}.${part}`);
