import type { BlobStore } from '@muster/blobs';
import { MARKS, readMark } from '@muster/db';
import { UserError } from '../user-error.ts';

/**
 * Takes a prefix that is empty, or that an earlier try has taken with the same mark. No Muster starts on it with that
 * mark. Nothing overrides the refusal, since what is there may be the only copy of a running Muster's files.
 */
export async function takeEmptyPrefix(bucket: BlobStore, mark: string): Promise<void> {
  if ((await readMark(bucket)) === mark) return;
  for await (const { key } of bucket.list(''))
    throw new UserError(
      `${bucket.location} is not empty: it has ${key}. Name an empty prefix in MUSTER_S3_URL, here and for Muster.`,
    );
  await bucket.put(MARKS.installation, `${mark}\n`);
}
