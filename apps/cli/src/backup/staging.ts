import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { type Account, isRoot } from '@muster/sandbox';
import { DataDir } from '../data-dir.ts';
import { UserError } from '../user-error.ts';
import type { ArchiveKey } from './encryption.ts';
import { DATABASE, FOLDERS, STAGING } from './layout.ts';
import { type Backup, readArchive } from './read-archive.ts';
import { Unpacker, writeContent } from './unpack.ts';

/** Unlike Node's own, rm reaches any depth. A command may have left folders read-only, as Go does with its modules. */
export function remove(path: string): void {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })) return;
  if (!isRoot && fs.lstatSync(path).isDirectory()) spawnSync('chmod', ['-R', 'u+rwX', path], { stdio: 'ignore' });
  const { status, stderr, error } = spawnSync('rm', ['-rf', path]);
  if (status !== 0) throw new UserError(`Cannot remove ${path}: ${error?.message ?? stderr}`);
}

/** A backup, unpacked beside what it is to replace. */
export class Staging implements Disposable {
  /** For the dump, and for a new cluster of the folder's own Postgres. */
  readonly scratch: DataDir;

  constructor(private readonly data: DataDir) {
    this.scratch = new DataDir(this.of('servers'));
    this[Symbol.dispose]();
    for (const folder of [...FOLDERS.map((name) => this.of(name)), this.scratch.at('logs')])
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  get dumpFile(): string {
    return this.scratch.at(DATABASE);
  }

  async unpack(file: string, key: ArchiveKey, signal: AbortSignal): Promise<Backup> {
    using unpacker = new Unpacker((name) => this.of(name), this.runnerAccount());
    await using dump = await fs.promises.open(this.dumpFile, 'wx', 0o600);
    return await readArchive(file, key, signal, (entry, content) =>
      entry.path === DATABASE ? writeContent(dump.fd, content) : unpacker.add(entry, content),
    );
  }

  /** For a bucket: gives `work` the unpacked files as a data folder. Of those, only the working copies are moved in later. */
  async handOverBlobs(work: (unpacked: DataDir) => Promise<unknown>): Promise<void> {
    const unpacked = new DataDir(this.scratch.at('unpacked'));
    fs.mkdirSync(unpacked.root);
    // Each may be a volume of its own, which mv can cross.
    for (const name of FOLDERS) execFileSync('mv', [this.of(name), unpacked.at(name)]);
    await work(unpacked);
    execFileSync('mv', [unpacked.at('copies'), this.of('copies')]);
    fs.mkdirSync(this.of('blobs'));
  }

  /** Removes what the data folder had, and puts the backup's in its place. */
  moveIn(): void {
    for (const name of FOLDERS) {
      for (const old of fs.readdirSync(this.data.at(name))) if (old !== STAGING) remove(this.data.at(name, old));
      for (const fresh of fs.readdirSync(this.of(name)))
        fs.renameSync(join(this.of(name), fresh), this.data.at(name, fresh));
    }
    const cluster = this.scratch.at('servers', 'postgres');
    const place = this.data.at('servers', 'postgres');
    if (!fs.existsSync(cluster)) return;
    remove(place);
    fs.renameSync(cluster, place);
  }

  [Symbol.dispose](): void {
    for (const name of [...FOLDERS, 'servers']) remove(this.of(name));
  }

  private of(name: string): string {
    return this.data.at(name, STAGING);
  }

  /** A runner that is not root, as under Compose, can use only files that are its own. */
  private runnerAccount(): Account | undefined {
    const { uid, gid } = fs.statSync(this.data.at('copies'));
    return uid === 0 ? undefined : { uid, gid };
  }
}
