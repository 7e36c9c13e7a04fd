import { randomUUID } from 'node:crypto';
import { messageOf } from '@muster/api';
import { type BlobStore, type BucketSettings, BucketStore, TRANSIT } from '@muster/blobs';
import { MARKS } from '@muster/db';
import type { DataDir } from '../data-dir.ts';
import { bucketSettings, storeOf } from '../launcher/blob-store.ts';
import { type Finding, failed, ok, warning, withTimeout } from './finding.ts';

const CHECK = 'bucket';
const KEYS = 'Check MUSTER_S3_ACCESS_KEY_ID and MUSTER_S3_SECRET_ACCESS_KEY.';
const REGION = "Set MUSTER_S3_REGION to the bucket's region.";
const ENDPOINT = 'Check that MUSTER_S3_ENDPOINT is the address of the S3 API, and that this machine can reach it.';

/** By the name of the server's error, or of the SDK's. */
const REMEDIES: Record<string, string> = {
  InvalidAccessKeyId: KEYS,
  SignatureDoesNotMatch: KEYS,
  CredentialsProviderError: KEYS,
  AccessDenied: `${KEYS} They must be allowed to list, write, read and delete under the prefix.`,
  NoSuchBucket: 'Make the bucket, or mend its name in MUSTER_S3_URL.',
  PermanentRedirect: REGION,
  AuthorizationHeaderMalformed: REGION,
  RequestTimeTooSkewed: "Set this machine's clock.",
};

async function checkBucket(store: BlobStore): Promise<Finding> {
  const text = randomUUID();
  const key = `${TRANSIT}/${text}`;
  // A write comes after the listing, since some servers would make a missing bucket for it.
  const steps = {
    list: () => Array.fromAsync(store.list(key)),
    'write to': () => store.put(key, text),
    read: async () => (await store.readText(key)) === text || Promise.reject(new Error('it gave back something else')),
    'delete from': () => store.remove(key),
  };
  for (const [verb, step] of Object.entries(steps)) {
    try {
      await withTimeout<unknown>(step());
    } catch (error) {
      const cause = error instanceof Error && error.cause instanceof Error ? error.cause : undefined;
      const why = messageOf(error)
        .replace(/^The blob store/, 'it')
        .replace('. Try again shortly.', '');
      return failed(CHECK, `Cannot ${verb} ${store.location}: ${why}.`, REMEDIES[cause?.name ?? ''] ?? ENDPOINT);
    }
  }
  return ok(CHECK, `${store.location} can be listed, written, read and deleted from.`);
}

async function checkCollection(store: BlobStore): Promise<Finding[]> {
  const reason = await withTimeout(store.readText(MARKS.paused));
  const remedy = `If this Muster's is the only database that uses ${store.location}, delete ${MARKS.paused} there.`;
  return reason === undefined ? [] : [warning('unused blobs', `They are not collected. ${reason.trim()}`, remedy)];
}

/** Without `settings`, it takes those of this environment. */
export async function checkBlobs(data: DataDir, settings?: BucketSettings): Promise<Finding[]> {
  let store: BlobStore | undefined;
  try {
    store = await storeOf(data, settings ?? bucketSettings());
    if (store.folder) return await checkCollection(store);
    const finding = await checkBucket(store);
    return [finding, ...(finding.status === 'ok' ? await checkCollection(store) : [])];
  } catch (error) {
    return [failed('blob store', messageOf(error), "Check the MUSTER_S3_ settings, or the data folder's blobs/.")];
  } finally {
    if (store instanceof BucketStore) store.client.destroy();
  }
}
