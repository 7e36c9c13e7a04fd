import { join } from 'node:path';
import { FileSecretStore } from '@muster/blobs';
import { AddressGuard, factory, LOGGER, provide } from '@muster/service-kit';
import { Module } from '@nestjs/common';
import { GitSources } from '../git/sources.ts';
import { CONFINEMENT } from '../sandbox/confinement.ts';
import { DATA_DIR, RunnerSettings } from '../settings.ts';
import { Clones } from './clones.ts';
import { Copies } from './copies.ts';
import { Layers } from './layers.ts';
import { WorkspaceStores } from './workspace-stores.ts';

/** The runner holds the paths that are new to a snapshot in memory. */
const SNAPSHOT_PATHS = 500_000;
const MIB = 2 ** 20;

/** Working copies, and the git mirrors that they are made from. */
@Module({
  providers: [
    factory(
      GitSources,
      [RunnerSettings, DATA_DIR, AddressGuard],
      (settings, dataDir, guard) =>
        new GitSources(
          join(dataDir, 'copies', 'mirrors'),
          guard,
          settings.MUSTER_COPY_MIB * MIB,
          settings.MUSTER_SANDBOX !== 'none',
        ),
    ),
    factory(
      WorkspaceStores,
      [RunnerSettings, DATA_DIR],
      (settings, dataDir) =>
        new WorkspaceStores(dataDir, {
          maxFileBytes: settings.MUSTER_SNAPSHOT_FILE_MIB * MIB,
          maxBytes: settings.MUSTER_COPY_MIB * MIB,
          maxPaths: SNAPSHOT_PATHS,
        }),
    ),
    provide(Clones, [WorkspaceStores, GitSources, CONFINEMENT, LOGGER]),
    provide(Layers, [WorkspaceStores]),
    factory(
      Copies,
      [WorkspaceStores, GitSources, Clones, CONFINEMENT, Layers, FileSecretStore],
      (stores, git, clones, confinement, layers, fileSecrets) =>
        new Copies({ stores, git, clones, confinement, layers, fileSecrets }),
    ),
  ],
  exports: [GitSources, Clones, Copies],
})
export class CopiesModule {}
