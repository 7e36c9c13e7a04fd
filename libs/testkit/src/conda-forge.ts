import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** The folder `bin` with the packages' programs, which are fetched once, or the `obstacle` to having them. */
export async function fromCondaForge(name, packages) {
  const prefix = join(tmpdir(), `muster-${name}-${process.getuid()}`);
  const done = join(prefix, '.complete');
  if (!fs.existsSync(done)) {
    const args = ['create', '-yq', '--override-channels', '-c', 'conda-forge', '-p', prefix, ...packages];
    try {
      await promisify(execFile)('micromamba', args);
    } catch (error) {
      return { obstacle: `micromamba could not fetch ${name}: ${error.message}` };
    }
    fs.writeFileSync(done, '');
  }
  return { bin: join(prefix, 'bin') };
}
