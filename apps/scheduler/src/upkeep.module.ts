import { BlobStore } from '@muster/blobs';
import { collectBlobs, Db, deleteOldCheckpoints, expireKeys } from '@muster/db';
import { HOUR_MS, inBatches, timedJob } from '@muster/service-kit';
import { Module } from '@nestjs/common';

const KEY_HOURS = 24;
const BATCH = 5000;

/** Removes what belongs to no feature. */
@Module({
  providers: [
    timedJob({ name: 'expire-idempotency-keys', everyMs: HOUR_MS / 6 }, [Db], (db) =>
      inBatches(BATCH, (size) => expireKeys(db, KEY_HOURS, size)),
    ),
    timedJob({ name: 'delete-old-checkpoints', everyMs: HOUR_MS }, [Db], deleteOldCheckpoints),
    timedJob({ name: 'remove-stray-blobs', everyMs: HOUR_MS }, [Db, BlobStore], collectBlobs),
  ],
})
export class UpkeepModule {}
