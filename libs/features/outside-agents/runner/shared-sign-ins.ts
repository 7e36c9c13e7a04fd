import { hash } from 'node:crypto';
import fs from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { BlobStore } from '@muster/blobs';
import { readTextOrEmpty, writeAtomically } from '@muster/runner-kit';
import { Sealer } from '@muster/secrets';
import { CopyFiles, resolvedPath } from '@muster/workspace';
import type { AgentAccess } from '../contract/values.ts';
import { homeOf, type Whose } from './home.ts';

const MOST_FILES = 50;
const FILE_BYTES = 256 * 1024;
/** A file's time may be a little behind the clock. */
const CLOCK_SLACK_MS = 20;
/** What a program also writes when it starts. Half a database is of no use. */
const NOT_A_SIGN_IN = /^(\.npm|node_modules|\.?cache|logs?|tmp|\.git)$|\.(log|lock|db|sqlite)(-\w+)?$/i;

/** By path: a file's bytes in base64, or their digest. */
type Files = Record<string, string>;

const keyOf = ({ id, userId }: Whose): string => ['sign-ins', id, userId ?? []].flat().join('/');
const digestOf = (content: string): string => hash('sha256', content);

/**
 * With a bucket, each runner has its own home folder for a person's agent. The files that the sign-in wrote there are
 * kept in the bucket, sealed, so that the person signs in once.
 */
export class SharedSignIns {
  constructor(
    private readonly blobs: BlobStore,
    private readonly dataDir: string,
  ) {}

  /** For a sign-in that has succeeded. */
  async share(access: AgentAccess, sinceMs: number): Promise<void> {
    if (this.blobs.folder) return;
    const earlier = Object.keys((await this.lastShared(access)) ?? {});
    const files = await this.read(access, [...(await this.writtenSince(access, sinceMs)), ...earlier]);
    await this.put(access, files);
    await this.note(access, files);
  }

  /** Takes what other runners have stored, and stores what the agent has changed here, as when it renews a token. */
  async sync(access: AgentAccess): Promise<void> {
    if (this.blobs.folder) return;
    const last = await this.lastShared(access);
    const sealed = await this.blobs.readText(keyOf(access));
    if (sealed === undefined) return last && this.removeOwn(access);
    const stored = new Sealer(access.signInKey).tryOpenJson<Files>(Buffer.from(sealed, 'base64'), keyOf(access));
    // After a change of the encryption key, the runner that has the files stores them anew.
    if (!stored) return last && this.share(access, Number.POSITIVE_INFINITY);

    await fs.mkdir(this.homeOf(access), { recursive: true, mode: 0o700 });
    const own = await this.read(access, Object.keys(stored));
    const changed = Object.entries(own).filter(([path, content]) => last?.[path] && last[path] !== digestOf(content));
    const files = { ...stored, ...Object.fromEntries(changed) };
    if (changed.length) await this.put(access, files);
    const home = new CopyFiles(this.homeOf(access));
    for (const [path, content] of Object.entries(files))
      if (own[path] !== content) await home.write(resolvedPath(path), Buffer.from(content, 'base64'), { mode: 0o600 });
    await this.note(access, files);
  }

  /** A runner that is not told removes its own files when it next finds the bucket's gone. */
  async forget(whose: Whose): Promise<void> {
    await this.removeOwn(whose);
    if (!this.blobs.folder)
      await (whose.userId ? this.blobs.remove(keyOf(whose)) : this.blobs.removeUnder(keyOf(whose)));
  }

  private async removeOwn(whose: Whose): Promise<void> {
    for (const path of [this.homeOf(whose), this.noteOf(whose)])
      await fs.rm(path, { recursive: true, force: true, maxRetries: 3 });
  }

  private homeOf(whose: Whose): string {
    return join(this.dataDir, 'copies', ...homeOf(whose));
  }

  /** Beside the home folder, where the agent does not reach. */
  private noteOf(whose: Whose): string {
    return `${this.homeOf(whose)}.shared`;
  }

  private async lastShared(whose: Whose): Promise<Files | undefined> {
    const text = await readTextOrEmpty(this.noteOf(whose));
    return text ? JSON.parse(text) : undefined;
  }

  private note(whose: Whose, files: Files): Promise<void> {
    const digests = Object.entries(files).map(([path, content]) => [path, digestOf(content)]);
    return writeAtomically(this.noteOf(whose), JSON.stringify(Object.fromEntries(digests)));
  }

  private put(access: AgentAccess, files: Files): Promise<void> {
    const sealed = new Sealer(access.signInKey).seal(JSON.stringify(files), keyOf(access));
    return this.blobs.put(keyOf(access), sealed.toString('base64'));
  }

  /** Through no link, since the agent may have made any. What cannot be read so is left out. */
  private async read(whose: Whose, paths: readonly string[]): Promise<Files> {
    const home = new CopyFiles(this.homeOf(whose));
    const files: [string, string][] = [];
    for (const path of [...new Set(paths)].slice(0, MOST_FILES)) {
      const bytes = await home.read(resolvedPath(path), FILE_BYTES).catch(() => undefined);
      if (bytes) files.push([path, bytes.toString('base64')]);
    }
    return Object.fromEntries(files);
  }

  /** The latest is first, since a sign-in ends by storing its token. */
  private async writtenSince(whose: Whose, sinceMs: number): Promise<string[]> {
    const home = this.homeOf(whose);
    const found: { path: string; at: number }[] = [];
    for (const folders = [home]; folders.length; )
      for (const entry of await fs.readdir(folders.pop() ?? home, { withFileTypes: true })) {
        const path = join(entry.parentPath, entry.name);
        if (NOT_A_SIGN_IN.test(entry.name)) continue;
        if (entry.isDirectory()) folders.push(path);
        const stats = entry.isFile() ? await fs.lstat(path).catch(() => undefined) : undefined;
        if (stats && stats.mtimeMs >= sinceMs - CLOCK_SLACK_MS)
          found.push({ path: relative(home, path), at: stats.mtimeMs });
      }
    return found.sort((a, b) => b.at - a.at).map(({ path }) => path);
  }
}
