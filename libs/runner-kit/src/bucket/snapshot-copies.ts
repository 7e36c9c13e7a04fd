import fs from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { FileSecretStore, FolderStore } from '@muster/blobs';
import { messageOf, WorkingCopy } from '@muster/contracts';
import { AddressGuard, createLogger } from '@muster/service-kit';
import { GitGuards, named, type RawPath } from '@muster/workspace';
import { z } from 'zod';
import { Clones } from '../copies/clones.ts';
import { CopyMaker, type CopyServices, clear } from '../copies/copy-maker.ts';
import { isSuperseded } from '../copies/custody.ts';
import { Layers } from '../copies/layers.ts';
import { noteWhole } from '../copies/reduce.ts';
import { WorkspaceStores } from '../copies/workspace-stores.ts';
import { exists, removeFolder } from '../folders.ts';
import { GitSources } from '../git/sources.ts';
import { confine } from '../sandbox/confinement.ts';
import { RunnerSettings, sandboxLimitsOf, snapshotLimitsOf } from '../settings.ts';
import { cacheOfBucket, MirrorArchives } from './mirror-archives.ts';

async function servicesWithoutBus(): Promise<CopyServices> {
  const settings = new RunnerSettings();
  const dataDir = fs.realpathSync(settings.MUSTER_DATA_DIR);
  const logger = createLogger('tool-runner', 'silent');
  const blobs = new FolderStore(join(dataDir, 'blobs'));
  const stores = new WorkspaceStores(dataDir, snapshotLimitsOf(settings));
  const git = new GitSources(join(dataDir, 'copies', 'mirrors'), new AddressGuard([]), stores.limits.maxBytes, true);
  const guards = new GitGuards(join(dataDir, 'copies', 'git-guards'), () => {});
  const confinement = await confine(settings.MUSTER_BWRAP, dataDir, sandboxLimitsOf(settings), guards, logger);
  return {
    stores,
    git,
    confinement,
    blobs,
    clones: new Clones(stores, git, confinement, logger),
    layers: new Layers(stores),
    fileSecrets: new FileSecretStore(blobs, { announce: async () => {}, listen: () => {} }),
    archives: new MirrorArchives(blobs, dataDir),
  };
}

/** Opening a copy also turns a history of 0.1.0 into snapshots. Returns the paths of which no copy can be kept. */
async function snapshot(services: CopyServices, copy: WorkingCopy): Promise<RawPath[]> {
  const stored = services.stores.of(copy);
  const isOnHost = copy.source.kind === 'folder';
  await stored.moveFormat1Marks();
  const hasWork = isOnHost ? await exists(stored.at('history')) : stored.isOnDisk && !(await isSuperseded(stored));
  if (!hasWork) return [];
  const hadLayer = services.layers.isUnder(stored);
  const opened = await new CopyMaker(services, copy, stored).open(() => stored.marks.read('base'));
  const { tracker, scanner } = opened;
  let missing: RawPath[] = [];
  const isStored = await tracker
    .finish(async () => {
      await scanner.scan();
      for await (const record of stored.history.records.all()) await tracker.classify(record);
      if (!isOnHost) missing = await noteWhole(opened, services.confinement);
      return stored.history.records.flush();
    })
    .finally(() => opened.close());
  if (!isStored || (await exists(stored.at('history')))) throw new Error('The disk is full.');
  // Where its overlay could not be mounted, the kernel's notes of removals are now among its files.
  if (hadLayer && !services.layers.isUnder(stored) && !missing.length) await clear(stored);
  return missing;
}

/**
 * For `muster move-blobs` and `muster restore`, while no runner uses the data folder: puts into `blobs/` all that a
 * runner on another disk needs of the working copies, which come as JSON on standard input. It prints a line for each.
 */
export async function snapshotCopies(): Promise<never> {
  try {
    await snapshotAll();
    // Its sandbox would keep the process alive.
    process.exit(0);
  } catch (error) {
    console.error(messageOf(error));
    process.exit(1);
  }
}

async function snapshotAll(): Promise<void> {
  const copies = z.array(WorkingCopy).parse(await json(process.stdin));
  const services = await servicesWithoutBus();
  for (const copy of copies) {
    const warning = await snapshot(services, copy).then(
      (missing) => (missing.length ? `No copy can be kept of ${named(missing)}.` : undefined),
      (error) => {
        // The folder may be on another machine. Its files are not Muster's to keep.
        if (copy.source.kind === 'folder') return `Its turns of 0.1.0 cannot be undone: ${messageOf(error)}`;
        throw new Error(`Working copy ${copy.id}: ${messageOf(error)}`, { cause: error });
      },
    );
    console.log(JSON.stringify({ id: copy.id, warning }));
  }
  await services.archives.storeEverything();
  await removeFolder(cacheOfBucket(services.stores.dataDir));
}
