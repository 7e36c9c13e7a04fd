import { TransitBlobs } from '@muster/blobs';
import { Envelopes } from '@muster/bus';
import { Db, Policies } from '@muster/db';
import { Idempotency, PolicyChanges } from '@muster/gateway-kit';
import { provide } from '@muster/service-kit';
import { Module } from '@nestjs/common';
import { CollectionsController } from './collections.controller.ts';
import { CollectionsService } from './collections.service.ts';
import { DocumentsController } from './documents.controller.ts';
import { DocumentsService } from './documents.service.ts';

@Module({
  controllers: [CollectionsController, DocumentsController],
  providers: [
    provide(CollectionsService, [Db, Envelopes, Policies, Idempotency, PolicyChanges]),
    provide(DocumentsService, [Db, Envelopes, TransitBlobs, Policies, Idempotency]),
  ],
})
export class KnowledgeModule {}
