import fs from 'node:fs/promises';
import { join } from 'node:path';
import { exists } from './folders.ts';

/** A runner that stops in order leaves word for the next on its disk, in case nobody is there to hear its last heartbeat. */
export class Retirements {
  private readonly folder: string;

  constructor(dataDir: string) {
    this.folder = join(dataDir, 'copies', 'retired-runners');
  }

  /** Only for a runner that takes no more requests and has nothing running. */
  async record(runner: string): Promise<void> {
    await fs.mkdir(this.folder, { recursive: true });
    await fs.writeFile(join(this.folder, runner), '');
  }

  has(runner: string): Promise<boolean> {
    return exists(join(this.folder, runner));
  }
}
