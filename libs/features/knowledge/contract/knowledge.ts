import {
  Decoding,
  EncodingName,
  Id,
  members,
  PageQuery,
  pageOf,
  prose,
  route,
  signedIn,
  Time,
} from '@muster/contracts';
import { SearchQuery, searchOf } from '@muster/features/search/contract';
import { z } from 'zod';
import { CollectionName, DocumentName, KNOWLEDGE_LIMITS, Passage } from './values.ts';

const CollectionSettings = z.strictObject({
  name: CollectionName,
  autoRecall: z.boolean().meta({ description: 'Each message brings its best passages to the model' }),
  floor: z.number().min(0).max(1).meta({ description: 'The least relevance of a passage that is recalled so' }),
});
export type CollectionSettings = z.infer<typeof CollectionSettings>;

export const Collection = z
  .object({
    id: Id,
    workspaceId: Id.nullable().meta({ description: "Null for the team's" }),
    ...CollectionSettings.shape,
    documents: z.int(),
    passages: z.int(),
    embedding: z.enum(['off', 'under_way', 'done']),
    embeddingProblem: z.string().nullable(),
    createdAt: Time,
  })
  .meta({ id: 'Collection' });
export type Collection = z.infer<typeof Collection>;

export const Document = z
  .object({
    id: Id,
    collectionId: Id,
    name: z.string(),
    chars: z.int(),
    passages: z.int(),
    updatedAt: Time,
    replaced: z.boolean().optional().meta({ description: 'On adding: another text had its name, and is gone' }),
    ...Decoding.partial().shape,
  })
  .meta({ id: 'Document', description: 'Only the answer to an upload has `encoding` and `encodingGuessed`' });
export type Document = z.infer<typeof Document>;

const DocumentInFull = Document.extend({ text: z.string() });
export type DocumentInFull = z.infer<typeof DocumentInFull>;

const changing = { access: members, audited: true } as const;
const reading = { method: 'GET', access: signedIn, status: 200 } as const;

export const knowledgeRoutes = {
  createCollection: route({
    method: 'POST',
    path: '/v1/collections',
    summary: 'Make a collection of documents, for a workspace that the caller works in or, as an admin, for the team',
    ...changing,
    status: 201,
    creates: true,
    body: CollectionSettings.partial().extend({
      name: CollectionName,
      workspaceId: Id.optional(),
      team: z.boolean().optional().meta({ description: 'For every workspace. Admins may.' }),
    }),
    response: Collection,
  }),
  listCollections: route({
    ...reading,
    path: '/v1/collections',
    summary: "List the collections that the caller may see. A workspace's include the team's.",
    query: PageQuery.extend({ workspaceId: Id.optional() }),
    response: pageOf(Collection),
  }),
  getCollection: route({
    ...reading,
    path: '/v1/collections/{collectionId}',
    summary: 'Get a collection',
    response: Collection,
  }),
  updateCollection: route({
    method: 'PATCH',
    path: '/v1/collections/{collectionId}',
    summary: 'Rename a collection, or change how it is recalled',
    ...changing,
    status: 200,
    body: CollectionSettings.partial(),
    response: Collection,
  }),
  deleteCollection: route({
    method: 'DELETE',
    path: '/v1/collections/{collectionId}',
    summary: 'Delete a collection with its documents',
    ...changing,
    status: 204,
  }),
  createDocument: route({
    method: 'POST',
    path: '/v1/collections/{collectionId}/documents',
    summary: 'Add a text. It replaces the document of that name, unless `If-None-Match: *` is sent.',
    ...changing,
    status: 201,
    creates: true,
    body: z.strictObject({ name: DocumentName, text: prose(KNOWLEDGE_LIMITS.textChars) }),
    response: Document,
  }),
  uploadDocument: route({
    method: 'PUT',
    path: '/v1/collections/{collectionId}/documents',
    summary:
      'Add a file: text, HTML, PDF, .docx, .xlsx or .pptx. It replaces the document of that name, unless `If-None-Match: *` is sent.',
    ...changing,
    status: 200,
    raw: 'upload',
    query: z.object({ name: DocumentName, encoding: EncodingName.optional() }),
    response: Document,
  }),
  listDocuments: route({
    ...reading,
    path: '/v1/collections/{collectionId}/documents',
    summary: "List a collection's documents",
    query: PageQuery,
    response: pageOf(Document),
  }),
  getDocument: route({
    ...reading,
    path: '/v1/collections/{collectionId}/documents/{documentId}',
    summary: 'Get a document, with its text',
    response: DocumentInFull,
  }),
  updateDocument: route({
    method: 'PATCH',
    path: '/v1/collections/{collectionId}/documents/{documentId}',
    summary: "Change a document's text",
    ...changing,
    status: 200,
    body: z.strictObject({ text: prose(KNOWLEDGE_LIMITS.textChars) }).partial(),
    response: DocumentInFull,
  }),
  deleteDocument: route({
    method: 'DELETE',
    path: '/v1/collections/{collectionId}/documents/{documentId}',
    summary: 'Delete a document',
    ...changing,
    status: 204,
  }),
  searchKnowledge: route({
    ...reading,
    path: '/v1/knowledge/search',
    summary: "Search the team's collections and those of a workspace, or one collection",
    query: SearchQuery.extend({ collectionId: Id.optional() }),
    response: searchOf(Passage),
  }),
};
