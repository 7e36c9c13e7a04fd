import fs from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const defaultDataDir = (): string =>
  process.env.MUSTER_DATA_DIR || join(process.env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'muster');

/** Where things are in a data folder. */
export class DataDir {
  readonly root: string;

  constructor(path: string) {
    this.root = resolve(path);
  }

  at(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  /** `path` must exist. */
  holds(path: string): boolean {
    return fs.existsSync(this.root) && `${fs.realpathSync(path)}/`.startsWith(`${fs.realpathSync(this.root)}/`);
  }

  get runFile(): string {
    return this.at('run.json');
  }

  get adminTokenFile(): string {
    return this.at('secrets', 'admin-token');
  }
}
