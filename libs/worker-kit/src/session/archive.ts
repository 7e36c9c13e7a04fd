import { type SavedFolders, withStoreRetry } from '@muster/blobs';
import type { Archive } from '@muster/core';
import { type Db, pagedLog } from '@muster/db';
import type { Logger } from '@muster/service-kit';

export const archiveOf = (
  { db, saved }: { db: Db; saved: SavedFolders },
  sessionId: string,
  logger: Logger,
  halt: AbortSignal,
): Archive => ({
  log: () => pagedLog(db, sessionId),
  async save(files) {
    try {
      for (const { path, text } of files)
        await withStoreRetry(halt, () => saved.write(sessionId, path, text.toWellFormed()));
      return true;
    } catch (error) {
      logger.warn({ err: error }, 'could not save old tool output');
      return false;
    }
  },
});
