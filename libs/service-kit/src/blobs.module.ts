import { BlobStore, openBlobStore, TransitBlobs } from '@muster/blobs';
import { Proxies } from '@muster/outbound';
import { Global, Module } from '@nestjs/common';
import { counter } from './metrics.ts';
import { factory, onStart, provide } from './providers.ts';
import { BlobSettings } from './settings.ts';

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
    provide(TransitBlobs, [BlobStore]),
  ],
  exports: [BlobStore, TransitBlobs],
})
export class BlobStoreModule {}
