import { join } from 'node:path';
import { BlobStore, FileSecretStore } from '@muster/blobs';
import { AddressGuard, factory, LOGGER, provide } from '@muster/service-kit';
import { Module } from '@nestjs/common';
import { MirrorArchives } from '../bucket/mirror-archives.ts';
import { SnapshotSync } from '../bucket/snapshot-sync.ts';
import { GitSources } from '../git/sources.ts';
import { CONFINEMENT } from '../sandbox/confinement.ts';
import { DATA_DIR, RunnerSettings, snapshotLimitsOf } from '../settings.ts';
import { Clones } from './clones.ts';
import { Copies } from './copies.ts';
import { Layers } from './layers.ts';
import { WorkspaceStores } from './workspace-stores.ts';

/** Working copies, and the git mirrors that they are made from. */
@Module({
  providers: [
    provide(MirrorArchives, [BlobStore, DATA_DIR]),
    factory(
      GitSources,
      [RunnerSettings, DATA_DIR, AddressGuard, BlobStore, MirrorArchives],
      (settings, dataDir, guard, blobs, archives) =>
        new GitSources(
          join(dataDir, 'copies', 'mirrors'),
          guard,
          snapshotLimitsOf(settings).maxBytes,
          settings.MUSTER_SANDBOX !== 'none',
          blobs.folder ? undefined : (mirror, commit) => archives.of(mirror).note(commit),
        ),
    ),
    factory(
      WorkspaceStores,
      [RunnerSettings, DATA_DIR, BlobStore, MirrorArchives, LOGGER],
      (settings, dataDir, blobs, archives, logger) =>
        new WorkspaceStores(
          dataDir,
          snapshotLimitsOf(settings),
          blobs.folder ? undefined : new SnapshotSync(blobs, dataDir, archives, logger),
        ),
    ),
    provide(Clones, [WorkspaceStores, GitSources, CONFINEMENT, LOGGER]),
    provide(Layers, [WorkspaceStores]),
    factory(
      Copies,
      [WorkspaceStores, GitSources, Clones, CONFINEMENT, Layers, FileSecretStore, BlobStore, MirrorArchives],
      (stores, git, clones, confinement, layers, fileSecrets, blobs, archives) =>
        new Copies({ stores, git, clones, confinement, layers, fileSecrets, blobs, archives }),
    ),
  ],
  exports: [GitSources, Clones, Copies],
})
export class CopiesModule {}
