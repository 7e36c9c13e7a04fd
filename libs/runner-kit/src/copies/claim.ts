import fs from 'node:fs/promises';
import type { PlacedCopy } from '@muster/contracts';
import { exists, readTextOrEmpty, writeAtomically } from '../folders.ts';
import { type CopyServices, clear } from './copy-maker.ts';
import { isSuperseded } from './custody.ts';
import { isClone, type StoredCopy } from './stored-copy.ts';

// How a runner takes a working copy over. The copy is not open, and the caller has its lock.

export type CopyAtGeneration = Pick<PlacedCopy, 'id' | 'workspaceId' | 'source' | 'generation'>;

/** Brings the snapshots here, if they are in a bucket. Files that another runner has worked on since are removed. */
export async function acquire({ stores }: CopyServices, copy: CopyAtGeneration): Promise<StoredCopy> {
  const stored = stores.of(copy);
  const baseOf = isClone(copy) ? copy.workspaceId : undefined;
  await stores.sync?.claim({ id: copy.id, generation: copy.generation, baseOf }, () => clear(stored));
  if (await isSuperseded(stored)) await clear(stored);
  return stored;
}

/** Also writes this runner's generation beside the copy, which shuts out a runner that had it before on this disk. */
export async function claim(services: CopyServices, copy: PlacedCopy): Promise<StoredCopy> {
  const { git, archives } = services;
  const stored = await acquire(services, copy);
  await fs.mkdir(stored.folder, { recursive: true, mode: 0o700 });
  if (Number(await readTextOrEmpty(stored.at('generation'))) < copy.generation)
    await writeAtomically(stored.at('generation'), String(copy.generation));
  await stored.moveFormat1Marks();
  // A clone of 0.1.0 has no base, and after a move to a bucket it is not on disk either.
  const hasBegun = stored.origin.base || stored.isOnDisk || stored.history.state();
  // If the mirror was lost with the runner's disk and the source is away too, the files are still worth having.
  if (isClone(copy) && hasBegun && !(await exists(git.mirrorOf(copy).path)))
    await Promise.allSettled([archives.restore(copy.workspaceId).finally(() => git.fetch(copy))]);
  // After a move or a restore from a bucket, a clone may borrow what only another disk's mirror has had.
  else if (isClone(copy) && services.blobs.folder) await archives.restore(copy.workspaceId);
  return stored;
}

/** The commit that a clone begins at. The source is fetched for that once, when the session first needs it. */
export async function pin({ git, stores }: CopyServices, copy: PlacedCopy): Promise<string> {
  const { marks } = stores.of(copy);
  if ((await marks.has('base')) && (await exists(git.mirrorOf(copy).path))) return marks.read('base');
  const { commit = '', isForeign } = await git.fetch(copy);
  if (commit) await marks.write(isForeign ? 'foreign' : 'fresh');
  await marks.write('base', commit);
  stores.sync?.pushSoon(copy.id);
  return commit;
}
