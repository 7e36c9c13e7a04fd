import fs from 'node:fs';
import { join, relative } from 'node:path';
import type { BlobStore } from '@muster/blobs';
import { removeFolder } from '../folders.ts';
import { MirrorArchive } from './mirror-archive.ts';

const MAIN = 'main';

export const cacheOfBucket = (dataDir: string): string => join(dataDir, 'copies', 'stored');

/** The archives of workspaces' mirrors, and of their submodules', under `bases/WORKSPACE/sources`. */
export class MirrorArchives {
  private readonly archives = new Map<string, MirrorArchive>();
  private readonly mirrors: string;

  constructor(
    private readonly blobs: BlobStore,
    private readonly dataDir: string,
  ) {
    this.mirrors = join(dataDir, 'copies', 'mirrors');
  }

  of(mirror: string): MirrorArchive {
    const [, workspaceId, name = MAIN] =
      /^([^./]+)(?:\.modules\/(\w+))?\.git$/.exec(relative(this.mirrors, mirror)) ?? [];
    const prefix = `bases/${workspaceId}/sources/${name}`;
    const archive =
      this.archives.get(mirror) ??
      new MirrorArchive(this.blobs, prefix, join(cacheOfBucket(this.dataDir), prefix), mirror);
    this.archives.set(mirror, archive);
    return archive;
  }

  async store(workspaceId: string): Promise<void> {
    for (const name of fs.globSync(`${workspaceId}{,.modules/*}.git`, { cwd: this.mirrors }))
      await this.of(join(this.mirrors, name)).store();
  }

  /** For mirrors that were used without a bucket, so that nobody has noted what their clones borrow. */
  async storeEverything(): Promise<void> {
    for (const name of fs.globSync('*{,.modules/*}.git', { cwd: this.mirrors })) {
      const archive = this.of(join(this.mirrors, name));
      await archive.noteDangling();
      await archive.store();
    }
  }

  async restore(workspaceId: string): Promise<void> {
    for await (const name of this.blobs.folders(`bases/${workspaceId}/sources`))
      await this.of(join(this.mirrors, `${workspaceId}${name === MAIN ? '' : `.modules/${name}`}.git`)).restore();
  }

  async discard(workspaceId: string): Promise<void> {
    for (const mirror of this.archives.keys()) if (mirror.includes(workspaceId)) this.archives.delete(mirror);
    await removeFolder(join(cacheOfBucket(this.dataDir), 'bases', workspaceId, 'sources'));
  }
}
