import { setTimeout as sleep } from 'node:timers/promises';
import { BlobStoreError } from '@muster/blobs';
import { isDatabaseAway } from '@muster/db';

/** Waits out a Postgres or a bucket that is away, so that a turn goes on from where it was. `work` must be safe to repeat. */
export async function withDbRetry<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!isDatabaseAway(error) && !(error instanceof BlobStoreError)) throw error;
      await sleep(250, undefined, { signal });
    }
  }
}
