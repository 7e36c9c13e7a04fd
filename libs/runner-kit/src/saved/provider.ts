import { join } from 'node:path';
import { BlobStore } from '@muster/blobs';
import { Bus, savedFileNotices } from '@muster/bus';
import { factory, repeat, ServiceContext } from '@muster/service-kit';
import { Commands } from '../calls/commands.ts';
import { RunnerHooks } from '../hooks.ts';
import { DATA_DIR, RunnerSettings } from '../settings.ts';
import { LocalSavedFiles, SavedFilesInPlace } from './local-saved-files.ts';
import { SavedFileCache, UPKEEP_MS } from './saved-file-cache.ts';

export const localSavedFiles = factory(
  LocalSavedFiles,
  [ServiceContext, RunnerSettings, DATA_DIR, BlobStore, Bus, Commands, RunnerHooks],
  (context, settings, dataDir, store, bus, commands, hooks) => {
    if (store.folder) return new SavedFilesInPlace(join(dataDir, 'blobs'));
    const hasProcess = (sessionId: string): boolean =>
      commands.list(sessionId).length > 0 ||
      hooks.processOwners.some(({ users }) => users?.some((user) => user.sessionId === sessionId));
    const folder = join(dataDir, 'copies', 'saved');
    const maxBytes = settings.MUSTER_RUNNER_SAVED_MIB * 2 ** 20;
    const cache = new SavedFileCache(store, savedFileNotices(bus), folder, maxBytes, hasProcess);
    repeat(context.logger, 'storing saved files', UPKEEP_MS, () => cache.upkeep(Date.now()));
    return cache;
  },
);
