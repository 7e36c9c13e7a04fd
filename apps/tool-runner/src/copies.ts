import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type PlacedCopy, Refusal, type Source, type Target, type WorkingCopy } from '@muster/contracts';
import { isRoot, ownerOf, type Place, UNPRIVILEGED } from '@muster/sandbox';
import { CopyFiles } from '@muster/tools';
import { checkFolder } from './folder-source.ts';
import type { GitSources } from './git-source.ts';

export interface OpenCopy {
  files: CopyFiles;
  place: Place;
}

/** The working copies on disk: `copies/<id>/` holds `files` (unless they are a host folder), `home` and `generation`. */
export class Copies {
  private readonly opened = new Map<string, Promise<OpenCopy>>();

  /** `dataDir` is a real path. */
  constructor(
    private readonly dataDir: string,
    private readonly git: GitSources,
  ) {}

  /** The source as it is to be stored, if it can be used. */
  async checkSource({ source, trusted }: Omit<WorkingCopy, 'id'>): Promise<Source> {
    if (source.kind === 'git') await this.git.check(source, trusted);
    return source.kind === 'folder' ? { ...source, path: await checkFolder(source.path, this.dataDir) } : source;
  }

  /** Makes the copy on its first use. A failure is kept until `forget`, so that a caller who polls sees it. */
  open(copy: PlacedCopy): Promise<OpenCopy> {
    const opening = this.opened.get(copy.id) ?? this.make(copy);
    this.opened.set(copy.id, opening);
    return opening;
  }

  forget(copy: PlacedCopy): void {
    this.opened.delete(copy.id);
  }

  /** Refuses a change if the copy has gone to another runner, or if a path no longer leads where the gate saw. */
  async checkBeforeChange(copy: PlacedCopy, files: CopyFiles, targets: readonly Target[]): Promise<void> {
    if ((await this.generationOf(copy)) > copy.generation) {
      throw new Refusal('unavailable', 'Nothing was done: the working copy has moved to another runner. Try again.');
    }
    for (const { path, resolved } of targets) {
      if ((await files.inspect(path)).resolved === resolved) continue;
      throw new Refusal('conflict', `Nothing was done: ${path} leads elsewhere than when it was checked. Try again.`);
    }
  }

  private at(copy: PlacedCopy, name: string): string {
    return join(this.dataDir, 'copies', copy.id, name);
  }

  private async generationOf(copy: PlacedCopy): Promise<number> {
    return Number(await fs.readFile(this.at(copy, 'generation'), 'utf8').catch(() => '0'));
  }

  private async make(copy: PlacedCopy): Promise<OpenCopy> {
    const { source } = copy;
    const home = this.at(copy, 'home');
    await fs.mkdir(home, { recursive: true, mode: 0o700 });
    if ((await this.generationOf(copy)) < copy.generation)
      await fs.writeFile(this.at(copy, 'generation'), String(copy.generation));

    const workspace = source.kind === 'folder' ? await this.hostFolder(source.path) : await this.ownFolder(copy);
    const owner = ownerOf(workspace);
    if (owner) await fs.chown(home, owner.uid, owner.gid);
    return { files: new CopyFiles(workspace), place: { workspace, home, sharedWithHost: source.kind === 'folder' } };
  }

  private async hostFolder(path: string): Promise<string> {
    if ((await checkFolder(path, this.dataDir)) === path) return path;
    throw new Refusal('invalid_source', `${path} has become a link to another folder.`);
  }

  /** It is made under another name, so a crash never leaves half a copy. */
  private async ownFolder(copy: PlacedCopy): Promise<string> {
    const folder = this.at(copy, 'files');
    if (await fs.stat(folder).catch(() => null)) return folder;
    const draft = this.at(copy, `draft-${randomUUID()}`);
    try {
      await fs.mkdir(draft);
      if (copy.source.kind === 'git')
        await this.git.clone(copy.source, copy.trusted, draft, `muster/${copy.id.slice(-8)}`);
      if (isRoot) await promisify(execFile)('chown', ['-hR', `${UNPRIVILEGED.uid}:${UNPRIVILEGED.gid}`, draft]);
      await fs.rename(draft, folder);
      return folder;
    } finally {
      await fs.rm(draft, { recursive: true, force: true });
    }
  }
}
