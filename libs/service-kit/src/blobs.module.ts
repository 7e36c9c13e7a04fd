import { join } from 'node:path';
import { BlobStore, openBlobStore } from '@muster/blobs';
import { SavedFolders, TransitBlobs } from '@muster/bus';
import { Proxies } from '@muster/outbound';
import { Global, Module } from '@nestjs/common';
import { counter } from './metrics.ts';
import { factory, onStart } from './providers.ts';
import { BlobSettings, DataDirSettings } from './settings.ts';

@Global()
@Module({
  providers: [
    BlobSettings,
    factory(BlobStore, [BlobSettings], (settings) =>
      openBlobStore(settings.MUSTER_DATA_DIR, settings, new Proxies().route),
    ),
    onStart([BlobStore], (store) =>
      counter('muster_blob_errors_total', 'Requests to the bucket that failed', () => store.failures),
    ),
  ],
  exports: [BlobStore],
})
export class BlobStoreModule {}

@Global()
@Module({
  imports: [BlobStoreModule],
  providers: [
    DataDirSettings,
    factory(TransitBlobs, [DataDirSettings], (settings) => new TransitBlobs(join(settings.MUSTER_DATA_DIR, 'blobs'))),
    factory(SavedFolders, [DataDirSettings], (settings) => new SavedFolders(settings.MUSTER_DATA_DIR)),
  ],
  exports: [DataDirSettings, TransitBlobs, SavedFolders],
})
export class BlobsModule {}
