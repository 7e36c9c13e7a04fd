import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { join } from 'node:path';
import { Id } from '@muster/contracts';
import { readTextOrEmpty } from '../folders.ts';

/** Names a data folder, and so all the runners that work on it, now or later. */
export async function diskIdOf(dataDir: string): Promise<string> {
  const path = join(dataDir, 'copies', 'disk-id');
  const made = randomUUID();
  const draft = `${path}.draft-${made}`;
  // A link fails if there is an id already. On a full disk the id lasts only as long as this runner.
  await fs
    .writeFile(draft, made)
    .then(() => fs.link(draft, path))
    .catch(() => {});
  await fs.rm(draft, { force: true });
  return Id.safeParse(await readTextOrEmpty(path)).data ?? made;
}
