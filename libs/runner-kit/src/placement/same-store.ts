import type { BlobStore } from '@muster/blobs';
import { Refusal } from '@muster/contracts';

/** A runner has no database to check its store against. With another store, it would show sessions without their files. */
export function requireSameStore({ bucketUrl }: BlobStore, theirs: string | undefined): void {
  if (bucketUrl === theirs) return;
  throw new Refusal(
    'unavailable',
    `A tool-runner's MUSTER_S3_URL is ${bucketUrl ?? 'not set'}, and that of the other services is ${theirs ?? 'not set'}. The operator must make them the same.`,
  );
}
