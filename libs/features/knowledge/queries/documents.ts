import { createHash, randomUUIDv7 } from 'node:crypto';
import { type Page, type PageRequest, Refusal } from '@muster/contracts';
import { atomically, byId, type Db, FIRST_ID, toPage } from '@muster/db';
import { addPassages, lockIndex, removePassages } from '@muster/features/search/queries';
import { chunksOf, tidied } from '@muster/search';
import { sql } from 'kysely';
import type { Document, DocumentInFull } from '../contract/knowledge.ts';
import { KNOWLEDGE_LIMITS } from '../contract/values.ts';
import { type CollectionHead, collectionIndexOf } from './collections.ts';

const COLUMNS = ['id', 'shelfId as collectionId', 'name', 'chars', 'passages', 'updatedAt'] as const;

const documentsOf = (db: Db, collectionId: string) =>
  db.selectFrom('documents').select(COLUMNS).where('shelfId', '=', collectionId);

const full = (what: string): Refusal =>
  new Refusal('conflict', `A collection holds at most ${what}. Remove some, or make another collection.`);

/** It takes the place of the document with that name, all at once. The same text again changes nothing. */
export function saveDocument(
  db: Db,
  collection: CollectionHead,
  given: { name: string; text: string },
  userId: string,
): Promise<Document> {
  const name = given.name.normalize();
  const text = tidied(given.text);
  const indexId = collection.id;
  const chunks = chunksOf(name, text)
    .take(KNOWLEDGE_LIMITS.documentPassages + 1)
    .toArray();
  if (!chunks.length) throw new Refusal('invalid_request', `${name} holds no text.`);
  if (chunks.length > KNOWLEDGE_LIMITS.documentPassages)
    throw new Refusal('too_large', `${name} makes over ${KNOWLEDGE_LIMITS.documentPassages} passages. Split it.`);
  const digest = createHash('sha256').update(text).digest('base64url');
  return atomically(db, async (tx) => {
    const index = await lockIndex(tx, collectionIndexOf(collection));
    if (!(await tx.selectFrom('collections').select('id').where('id', '=', indexId).executeTakeFirst()))
      throw new Refusal('not_found', 'The collection has been deleted.');
    const earlier = await documentsOf(tx, indexId).select('digest').where('name', '=', name).executeTakeFirst();
    if (earlier?.digest === digest)
      return documentsOf(tx, indexId).where('id', '=', earlier.id).executeTakeFirstOrThrow();
    if (index.passages - (earlier?.passages ?? 0) + chunks.length > KNOWLEDGE_LIMITS.passages)
      throw full(`${KNOWLEDGE_LIMITS.passages} passages`);
    const mayBeFull = !earlier && index.passages >= KNOWLEDGE_LIMITS.documents;
    if (
      mayBeFull &&
      (await documentsOf(tx, indexId)
        .offset(KNOWLEDGE_LIMITS.documents - 1)
        .limit(1)
        .executeTakeFirst())
    )
      throw full(`${KNOWLEDGE_LIMITS.documents} documents`);

    const id = earlier?.id ?? randomUUIDv7();
    if (earlier) await removeDocuments(tx, indexId, [id]);
    await addPassages(tx, indexId, [{ id, name, chunks }], userId);
    const saved = await tx
      .insertInto('documents')
      .values({ id, shelfId: indexId, name, digest, text, chars: text.length, passages: chunks.length })
      .returning(COLUMNS)
      .executeTakeFirstOrThrow();
    return earlier ? { ...saved, replaced: true } : saved;
  });
}

/** Nobody else can change the collection's documents until the transaction ends. */
export async function lockDocument(
  tx: Db,
  collection: CollectionHead,
  name: string,
): Promise<DocumentInFull | undefined> {
  await lockIndex(tx, collectionIndexOf(collection));
  return documentsOf(tx, collection.id).select('text').where('name', '=', name.normalize()).executeTakeFirst();
}

/** The index must be locked. */
export async function removeDocuments(tx: Db, indexId: string, ids: readonly string[]): Promise<number> {
  const gone = await tx
    .deleteFrom('documents')
    .where('shelfId', '=', indexId)
    .where(sql<boolean>`id = any(${ids}::uuid[])`)
    .returning('id')
    .execute();
  await removePassages(tx, indexId, gone.map(byId));
  return gone.length;
}

export const deleteDocument = (db: Db, collection: CollectionHead, id: string): Promise<void> =>
  atomically(db, async (tx) => {
    await lockIndex(tx, collectionIndexOf(collection));
    if (!(await removeDocuments(tx, collection.id, [id]))) throw new Refusal('not_found', 'There is no such document.');
  });

export async function listDocuments(
  db: Db,
  collectionId: string,
  { limit, cursor = FIRST_ID }: PageRequest,
): Promise<Page<Document>> {
  const rows = await documentsOf(db, collectionId)
    .where('id', '>', cursor)
    .orderBy('id')
    .limit(limit + 1)
    .execute();
  return toPage(rows, limit, byId);
}

export const findDocument = (db: Db, collectionId: string, id: string): Promise<DocumentInFull | undefined> =>
  documentsOf(db, collectionId).select('text').where('id', '=', id).executeTakeFirst();
