import { realpath, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { BlobStore, FileSecretStore, TransitBlobs } from '@muster/blobs';
import { Bus, fileSecretNotices } from '@muster/bus';
import { BlobStoreModule, factory, gauge, LOGGER, type Logger, onStart, provide } from '@muster/service-kit';
import { GitGuards } from '@muster/workspace';
import { Global, Module } from '@nestjs/common';
import { dropForeignCache } from './bucket/cache-owner.ts';
import { RunnerHooks } from './hooks.ts';
import { CONFINEMENT, confine } from './sandbox/confinement.ts';
import { DATA_DIR, RunnerSettings, sandboxLimitsOf } from './settings.ts';
import { Uploads } from './uploads.ts';

/** What a crashed runner left in a folder of the host is cleared before any command can run. */
async function recoverGitGuards(dataDir: string, logger: Logger): Promise<GitGuards> {
  const guards = new GitGuards(join(dataDir, 'copies', 'git-guards'), (folder, err) =>
    logger.error({ folder, err }, "a folder could not be cleared of what the host's git would run"),
  );
  await guards.recover();
  return guards;
}

const reportFreeDisk = onStart([DATA_DIR], (dataDir) =>
  gauge('muster_runner_disk_free_bytes', 'Free space for working copies', async () => {
    const { bavail, bsize } = await statfs(join(dataDir, 'copies'));
    return bavail * bsize;
  }),
);

/** What a runner has of its machine: the settings, the data folder and the sandbox. */
@Global()
@Module({
  imports: [BlobStoreModule],
  providers: [
    RunnerSettings,
    RunnerHooks,
    reportFreeDisk,
    factory(DATA_DIR, [RunnerSettings, BlobStore, LOGGER], async (settings, blobs, logger) => {
      const dataDir = await realpath(settings.MUSTER_DATA_DIR);
      await dropForeignCache(dataDir, blobs, logger);
      return dataDir;
    }),
    provide(Uploads, [TransitBlobs, DATA_DIR]),
    factory(
      FileSecretStore,
      [BlobStore, Bus],
      (store, bus) => new FileSecretStore(store, fileSecretNotices(bus, 'tool-runner')),
    ),
    factory(GitGuards, [DATA_DIR, LOGGER], recoverGitGuards),
    factory(CONFINEMENT, [RunnerSettings, DATA_DIR, GitGuards, LOGGER], (settings, dataDir, guards, logger) =>
      confine(
        settings.MUSTER_SANDBOX === 'none' ? null : settings.MUSTER_BWRAP,
        dataDir,
        sandboxLimitsOf(settings),
        guards,
        logger,
      ),
    ),
  ],
  exports: [RunnerSettings, RunnerHooks, DATA_DIR, Uploads, FileSecretStore, GitGuards, CONFINEMENT],
})
export class HostModule {}
