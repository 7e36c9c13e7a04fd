import type { TransitBlobs } from '@muster/blobs';
import { type Envelopes, subjects } from '@muster/bus';
import type { Route, User } from '@muster/contracts';
import { atomically, type Db, type Policies } from '@muster/db';
import type { Call, Idempotency } from '@muster/gateway-kit';
import { bodyWithin, namedEncoding, notFound, unlessStale } from '@muster/gateway-kit';
import type { Document, DocumentInFull, knowledgeRoutes } from '../contract/knowledge.ts';
import { KNOWLEDGE_LIMITS } from '../contract/values.ts';
import type { CollectionHead } from '../queries/collections.ts';
import { findDocument, lockDocument, saveDocument } from '../queries/documents.ts';
import { anyRunnerKnowledgeRpc } from '../rules/runner-rpc.ts';
import { requireCollection } from './access.ts';

const READ_MS = 120_000;

const save = (
  db: Db,
  call: Pick<Call<Route>, 'route' | 'request'> & { user: User },
  collection: CollectionHead,
  document: { name: string; text: string },
): Promise<Document> =>
  unlessStale(
    db,
    call,
    (tx) => lockDocument(tx, collection, document.name),
    (tx) => saveDocument(tx, collection, document, call.user.id),
  );

export class DocumentsService {
  constructor(
    private readonly db: Db,
    private readonly envelopes: Envelopes,
    private readonly blobs: TransitBlobs,
    private readonly policies: Policies,
    private readonly idempotency: Idempotency,
  ) {}

  async create(call: Call<typeof knowledgeRoutes.createDocument>): Promise<Document> {
    const collection = await requireCollection(this.db, call.user, call.params.collectionId, 'write');
    const masker = await this.policies.masker({ workspaceId: collection.workspaceId, userId: call.user.id });
    const document = { name: call.body.name, text: masker.mask(call.body.text) };
    return this.idempotency.once(call, (db) => save(db, call, collection, document));
  }

  async upload(call: Call<typeof knowledgeRoutes.uploadDocument>): Promise<Document> {
    const { user, params, query, request } = call;
    const { name } = query;
    const collection = await requireCollection(this.db, user, params.collectionId, 'write');
    const rpc = anyRunnerKnowledgeRpc.readUpload;
    const blob = await this.blobs.write(bodyWithin(request.raw, KNOWLEDGE_LIMITS.fileBytes));
    const { text, ...decoding } = await this.envelopes
      .request(subjects.anyRunner(rpc), rpc, { blob, name, encoding: namedEncoding(query, request.raw) }, READ_MS)
      .finally(() => this.blobs.remove(blob));
    const masked = (await this.policies.masker({ workspaceId: collection.workspaceId, userId: user.id })).mask(text);
    return { ...(await save(this.db, call, collection, { name, text: masked })), ...decoding };
  }

  async update(call: Call<typeof knowledgeRoutes.updateDocument>): Promise<DocumentInFull> {
    const collection = await requireCollection(this.db, call.user, call.params.collectionId, 'write');
    const { name } = await this.get(call);
    const masker = await this.policies.masker({ workspaceId: collection.workspaceId, userId: call.user.id });
    const text = call.body.text && masker.mask(call.body.text);
    await atomically(this.db, async (tx) => {
      const old = await lockDocument(tx, collection, name);
      if (old?.id !== call.params.documentId) throw notFound('document');
      await save(tx, call, collection, { name, text: text ?? old.text });
    });
    return this.get(call);
  }

  async get({
    user,
    params,
  }: Pick<Call<typeof knowledgeRoutes.getDocument>, 'user' | 'params'>): Promise<DocumentInFull> {
    const { id } = await requireCollection(this.db, user, params.collectionId, 'read');
    const document = await findDocument(this.db, id, params.documentId);
    if (!document) throw notFound('document');
    return document;
  }
}
