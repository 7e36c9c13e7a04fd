import { join } from 'node:path';
import type { Router } from '@muster/outbound';
import type { BlobStore } from './blob-store.ts';
import { BucketStore } from './bucket-store.ts';
import { FolderStore } from './folder-store.ts';
import type { BucketSettings } from './settings.ts';

/** The bucket that the settings name, or else the data folder's `blobs/`. It makes no request. */
export async function openBlobStore(dataDir: string, settings: BucketSettings, router: Router): Promise<BlobStore> {
  const url = settings.MUSTER_S3_URL;
  if (!url) return new FolderStore(join(dataDir, 'blobs'));
  return new BucketStore(await import('./s3.lazy.ts'), url, settings, router);
}
