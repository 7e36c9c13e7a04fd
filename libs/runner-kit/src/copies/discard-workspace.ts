import fs from 'node:fs/promises';
import { join } from 'node:path';
import { removeFolder } from '../folders.ts';
import type { CopyServices } from './copy-maker.ts';
import { environmentFolder } from './environment-folders.ts';

/** Removes what the working copies of a deleted workspace shared. All of it is in the data folder. */
export async function discardWorkspace(
  { stores, git, clones, archives }: CopyServices,
  workspaceId: string,
): Promise<void> {
  await clones.discardSpare(workspaceId);
  await git.discard(workspaceId);
  await archives.discard(workspaceId);
  await stores.discard(workspaceId);
  await removeFolder(environmentFolder(stores.dataDir, workspaceId));
  // A guest has a home folder for each workspace, and for each person there.
  const copies = join(stores.dataDir, 'copies');
  for (const home of await Array.fromAsync(fs.glob(`mcp/*/${workspaceId}*`, { cwd: copies })))
    await removeFolder(join(copies, home));
}
