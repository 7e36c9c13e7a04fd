import type { Page } from '@muster/contracts';
import { Db } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import { Handle } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { type Document, type DocumentInFull, knowledgeRoutes } from '../contract/knowledge.ts';
import { deleteDocument, listDocuments } from '../queries/documents.ts';
import { requireCollection } from './access.ts';
import { DocumentsService } from './documents.service.ts';

@Controller()
export class DocumentsController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(DocumentsService) private readonly documents: DocumentsService,
  ) {}

  @Handle(knowledgeRoutes.createDocument)
  create(call: Call<typeof knowledgeRoutes.createDocument>): Promise<Document> {
    return this.documents.create(call);
  }

  @Handle(knowledgeRoutes.uploadDocument)
  upload(call: Call<typeof knowledgeRoutes.uploadDocument>): Promise<Document> {
    return this.documents.upload(call);
  }

  @Handle(knowledgeRoutes.listDocuments)
  async list({ user, params, query }: Call<typeof knowledgeRoutes.listDocuments>): Promise<Page<Document>> {
    return listDocuments(this.db, (await requireCollection(this.db, user, params.collectionId, 'read')).id, query);
  }

  @Handle(knowledgeRoutes.getDocument)
  get(call: Call<typeof knowledgeRoutes.getDocument>): Promise<DocumentInFull> {
    return this.documents.get(call);
  }

  @Handle(knowledgeRoutes.updateDocument)
  update(call: Call<typeof knowledgeRoutes.updateDocument>): Promise<DocumentInFull> {
    return this.documents.update(call);
  }

  @Handle(knowledgeRoutes.deleteDocument)
  async delete({ user, params }: Call<typeof knowledgeRoutes.deleteDocument>): Promise<undefined> {
    await deleteDocument(
      this.db,
      await requireCollection(this.db, user, params.collectionId, 'write'),
      params.documentId,
    );
  }
}
