import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** The folder `bin` with the packages' programs, which are fetched once, or the `obstacle` to having them. */
export async function fromCondaForge(name: string, packages: string[]): Promise<{ bin?: string; obstacle?: string }> {
  const prefix = join(tmpdir(), `muster-${name}-${process.getuid?.()}`);
  const done = join(prefix, '.complete');
  if (!fs.existsSync(done)) {
    const args = ['create', '-yq', '--override-channels', '-c', 'conda-forge', '-p', prefix, ...packages];
    // Several test files may ask at once.
    const once = 'done=$1; shift; [ -e "$done" ] || { micromamba "$@" && touch "$done"; }';
    try {
      await promisify(execFile)('flock', [`${prefix}.lock`, 'sh', '-c', once, 'sh', done, ...args]);
    } catch (error) {
      return { obstacle: `micromamba could not fetch ${name}: ${(error as Error).message}` };
    }
  }
  return { bin: join(prefix, 'bin') };
}
