import { describeIssues, messageOf } from '@muster/api';
import { type BlobStore, BlobStoreError, BucketSettings, openBlobStore } from '@muster/blobs';
import { requireBlobStore } from '@muster/db';
import { Proxies } from '@muster/outbound';
import type { DataDir } from '../data-dir.ts';
import { withDatabase } from '../database-facts.ts';
import { UserError } from '../user-error.ts';

/** The bucket's settings in this environment. One that is empty counts as not set. */
export function bucketSettings(): BucketSettings {
  const parsed = BucketSettings.safeParse(Object.fromEntries(Object.entries(process.env).filter(([, value]) => value)));
  if (!parsed.success) throw new UserError(describeIssues(parsed.error));
  return parsed.data;
}

export const storeOf = (data: DataDir, settings: BucketSettings): Promise<BlobStore> =>
  openBlobStore(data.root, settings, new Proxies().route).catch((error) => {
    throw new UserError(messageOf(error));
  });

/** Each service checks this too, but would only say so in its log. */
export async function checkBlobStore(databaseUrl: string, store: BlobStore): Promise<void> {
  await withDatabase(databaseUrl, (db) => requireBlobStore(db, store)).catch((error) => {
    const remedy =
      error instanceof BlobStoreError ? ` \`muster doctor\` checks the settings of ${store.location}.` : '';
    throw new UserError(messageOf(error) + remedy);
  });
}
