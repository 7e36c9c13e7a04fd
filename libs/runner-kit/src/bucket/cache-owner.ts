import fs from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type BlobStore, INSTALLATION_KEY, writeFileWhole } from '@muster/blobs';
import { Id } from '@muster/contracts';
import type { Logger } from '@muster/service-kit';
import { readTextOrEmpty, removeFolder } from '../folders.ts';
import { cacheOfBucket } from './mirror-archives.ts';

const WAIT_MS = 3000;
const RETRY_MS = 5000;
/** Without its token, a working copy's files count as out of date. */
const CACHED = ['copies/*/{generation,token}', 'copies/saved'];

/**
 * A restore makes a new installation, with older files and generations than this disk has. The disk would also take
 * packs for stored that only the earlier bucket got. So a cache serves one installation.
 */
export async function dropForeignCache(dataDir: string, blobs: BlobStore, logger: Logger): Promise<void> {
  if (blobs.folder) return;
  const file = join(cacheOfBucket(dataDir), INSTALLATION_KEY);
  const cached = await readTextOrEmpty(file);
  const readId = (): Promise<string | undefined> =>
    blobs.readText(INSTALLATION_KEY).then(
      (text) => Id.safeParse(text?.trim()).data,
      () => undefined,
    );
  const isForeign = (id: string): boolean => cached !== '' && id !== cached;

  async function checkLater(): Promise<void> {
    let id: string | undefined;
    while (!id) id = await sleep(RETRY_MS, undefined, { ref: false }).then(readId);
    if (!isForeign(id)) return writeFileWhole(file, id);
    logger.error("this runner's cache is another installation's, so it exits, and drops that at its next start");
    process.exit(1);
  }

  // A runner starts also while the bucket is away, or has no mark yet.
  const id = await Promise.race([readId(), sleep(WAIT_MS, undefined, { ref: false })]);
  if (!id) return void checkLater().catch((err) => logger.warn({ err }, "the cache's owner could not be noted"));
  if (isForeign(id)) {
    for (const path of await Array.fromAsync(fs.glob(CACHED, { cwd: dataDir })))
      await removeFolder(join(dataDir, path));
    await removeFolder(cacheOfBucket(dataDir));
  }
  if (id !== cached) await writeFileWhole(file, id);
}
