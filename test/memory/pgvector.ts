import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';

const PREFIX = join(tmpdir(), `muster-pgvector-${process.getuid()}`);
const DONE = join(PREFIX, '.complete');

/** The environment in which the launcher finds a Postgres that has pgvector. Undefined without micromamba. */
export async function withPgvector() {
  if (!fs.existsSync(DONE)) {
    const args = [
      'create',
      '-yq',
      '--override-channels',
      '-c',
      'conda-forge',
      '-p',
      PREFIX,
      'postgresql',
      'pgvector>=0.8',
    ];
    const isMissing = await promisify(execFile)('micromamba', args).then(
      () => false,
      (error) => error.code === 'ENOENT' || Promise.reject(error),
    );
    if (isMissing) return undefined;
    fs.writeFileSync(DONE, '');
  }
  return { PATH: join(PREFIX, 'bin') + delimiter + process.env.PATH };
}
