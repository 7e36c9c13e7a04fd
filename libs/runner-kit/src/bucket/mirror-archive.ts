import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { BlobStore } from '@muster/blobs';
import pLimit from 'p-limit';
import { exists, readTextOrEmpty, removeFolder } from '../folders.ts';
import { hostGitBytes } from '../git/host-git.ts';
import { filesOf, PackFolder } from './pack-folder.ts';

/** With fewer, more is stored twice. */
const MOST_OLD_TIPS = 1000;

/** The mirror as a runner last saw it. The store has all that `tips` lead to. */
interface Summary {
  /** As in git's `packed-refs`. */
  refs: string;
  head: string;
  shallow: string;
  tips: string[];
}

/**
 * Keeps the objects of one git mirror in the blob store. Clones borrow them, and the source may no longer have them
 * when a clone moves to another runner: its branch may have been deleted or rewritten.
 */
export class MirrorArchive {
  private readonly packs: PackFolder;
  private readonly oneAtATime = pLimit(1);
  private readonly unstored = new Set<string>();
  private readonly stored = new Set<string>();
  private refs: string | undefined;

  constructor(
    private readonly blobs: BlobStore,
    private readonly prefix: string,
    folder: string,
    private readonly mirror: string,
  ) {
    this.packs = new PackFolder(blobs, prefix, folder, mirror);
  }

  /** After each fetch, since the next may drop a branch. `commit` may be on none. */
  async note(commit?: string): Promise<void> {
    this.refs = await this.git(['for-each-ref', '--format=%(objectname) %(refname)']);
    const tips = [...(this.refs.match(/^\w+/gm) ?? []), ...(commit ? [commit] : [])];
    for (const tip of tips) if (!this.stored.has(tip)) this.unstored.add(tip);
  }

  /** The commits that no branch leads to any more. */
  async noteDangling(): Promise<void> {
    const found = await this.git(['fsck', '--connectivity-only', '--no-reflogs', '--no-progress']);
    for (const commit of found.match(/(?<=^dangling commit )\w+/gm) ?? []) this.unstored.add(commit);
  }

  /** If nothing new has been noted, it makes no request. */
  store(): Promise<void> {
    return this.oneAtATime(async () => {
      if (this.refs === undefined) await this.note();
      const { refs = '' } = this;
      const tips = [...this.unstored];
      if (!tips.length) return;
      const earlier = (await this.summary())?.tips ?? [];
      const known = new Set([...earlier, ...this.stored]);
      if (tips.some((tip) => !known.has(tip))) {
        await this.pack(tips, [...known]);
        await this.packs.push();
        const [head = '', shallow = ''] = await Promise.all(
          ['HEAD', 'shallow'].map((name) => readTextOrEmpty(join(this.mirror, name))),
        );
        const current = new Set([...tips, ...(refs.match(/^\w+/gm) ?? [])]);
        const old = earlier.filter((tip) => !current.has(tip)).slice(0, MOST_OLD_TIPS);
        const summary: Summary = { refs, head, shallow, tips: [...current, ...old] };
        await this.blobs.put(`${this.prefix}/summary.json`, JSON.stringify(summary));
      }
      for (const tip of tips) {
        this.stored.add(tip);
        this.unstored.delete(tip);
      }
    });
  }

  /** Gives the mirror all that is stored, and makes it if this runner has none. */
  restore(): Promise<void> {
    return this.oneAtATime(async () => {
      const summary = (await exists(this.mirror)) ? undefined : await this.summary();
      await this.packs.pull();
      if (summary) await this.create(summary);
      if (await exists(this.mirror)) await this.linkPacks(this.mirror);
    });
  }

  private async summary(): Promise<Summary | undefined> {
    const text = await this.blobs.readText(`${this.prefix}/summary.json`);
    return text ? JSON.parse(text) : undefined;
  }

  private async pack(tips: readonly string[], known: readonly string[]): Promise<void> {
    const had = async (ids: readonly string[]): Promise<string[]> =>
      (await this.git(['cat-file', '--batch-check=%(objectname)'], ids)).match(/^\w+$/gm) ?? [];
    const revisions = [...(await had(tips)), ...(await had(known)).map((id) => `^${id}`)];
    await fs.mkdir(this.packs.packs, { recursive: true, mode: 0o700 });
    const options = ['--quiet', '--revs', '--non-empty', '--delta-base-offset'];
    await this.git(['pack-objects', ...options, join(this.packs.packs, 'pack')], revisions);
  }

  private async create({ refs, head, shallow, tips: [tip = ''] }: Summary): Promise<void> {
    const draft = `${this.mirror}.draft-${randomUUID()}`;
    await using _draft = { [Symbol.asyncDispose]: () => removeFolder(draft) };
    await fs.mkdir(dirname(draft), { recursive: true });
    const format = `--object-format=${tip.length === 64 ? 'sha256' : 'sha1'}`;
    await hostGitBytes(['init', '--quiet', '--bare', '--template=', format, '--', draft]);
    await this.linkPacks(draft);
    for (const [name, text] of Object.entries({ 'packed-refs': refs, HEAD: head, shallow }))
      if (text) await fs.writeFile(join(draft, name), text);
    // If a fetch was first, its mirror is as good.
    await fs.rename(draft, this.mirror).catch(() => fs.stat(this.mirror));
  }

  /** Each only once, since the mirror packs its objects anew from time to time. */
  private async linkPacks(mirror: string): Promise<void> {
    const marks = join(mirror, 'restored-packs');
    await fs.mkdir(marks, { recursive: true });
    for (const name of await this.packs.local()) {
      if (await exists(join(marks, name))) continue;
      for (const file of filesOf(name)) {
        const to = join(mirror, 'objects/pack', file);
        await fs.chmod(join(this.packs.packs, file), 0o444);
        await fs.link(join(this.packs.packs, file), to).catch(() => fs.stat(to));
      }
      await fs.writeFile(join(marks, name), '');
    }
  }

  private async git(args: string[], lines: readonly string[] = []): Promise<string> {
    const input = lines.map((line) => `${line}\n`).join('');
    return (await hostGitBytes([`--git-dir=${this.mirror}`, ...args], { input })).toString();
  }
}
