import { randomUUIDv7 } from 'node:crypto';
import { type Page, type PageRequest, Refusal, type User } from '@muster/contracts';
import { atomically, byId, type Db, FIRST_ID, isAmongWorkspacesOf, isTaken, lockName, toPage } from '@muster/db';
import type { Searched } from '@muster/features/search/contract';
import { type IndexPlace, indexesById, lockIndex, type Search, searchIndexes } from '@muster/features/search/queries';
import { sql } from 'kysely';
import type { Collection, CollectionSettings } from '../contract/knowledge.ts';
import { KNOWLEDGE_LIMITS, type Passage } from '../contract/values.ts';

export type CollectionHead = Pick<Collection, 'id' | 'workspaceId' | 'name' | 'autoRecall' | 'floor'>;

const HEAD = ['c.id', 'c.workspaceId', 'c.name', 'c.autoRecall', 'c.floor'] as const;
const USUAL_FLOOR = 0.5;

export const collectionIndexOf = ({ id, workspaceId }: Pick<Collection, 'id' | 'workspaceId'>): IndexPlace => ({
  id,
  workspaceId,
  kind: 'collection',
  userId: null,
  sessionId: null,
});

/** A workspace's own, and then the team's. */
export const collectionsIn = (db: Db, workspaceId: string | null): Promise<CollectionHead[]> =>
  db
    .selectFrom('collections as c')
    .select(HEAD)
    .where(sql<boolean>`(workspace_id is null or workspace_id = ${workspaceId})`)
    .orderBy(sql`workspace_id nulls last, id`)
    .execute();

function nameTaken(error: unknown): never {
  if (!isTaken(error)) throw error;
  throw new Refusal('conflict', 'name: there is a collection of that name here already.');
}

export function createCollection(
  db: Db,
  workspaceId: string | null,
  { name, autoRecall = false, floor = USUAL_FLOOR }: Partial<CollectionSettings> & { name: string },
): Promise<CollectionHead> {
  const collection = { id: randomUUIDv7(), workspaceId, name, autoRecall, floor };
  return atomically(db, async (tx) => {
    await lockName(tx, `collections of ${workspaceId ?? 'the team'}`);
    const others = (await collectionsIn(tx, workspaceId)).filter((one) => one.workspaceId === workspaceId);
    if (others.length >= KNOWLEDGE_LIMITS.collections)
      throw new Refusal(
        'conflict',
        `The limit is ${KNOWLEDGE_LIMITS.collections} collections here. Remove some first.`,
      );
    await lockIndex(tx, collectionIndexOf(collection));
    await tx.insertInto('collections').values(collection).execute().catch(nameTaken);
    return collection;
  });
}

export async function updateCollection(db: Db, id: string, changes: Partial<CollectionSettings>): Promise<void> {
  await db
    .updateTable('collections')
    .set({ ...changes, id })
    .where('id', '=', id)
    .execute()
    .catch(nameTaken);
}

export async function deleteCollection(db: Db, id: string): Promise<void> {
  await db.deleteFrom('shelves').where('id', '=', id).execute();
}

const MODEL = sql`(select team->>'embeddingModel' from settings)`;

const seenBy = (db: Db, user: User) =>
  db
    .selectFrom('collections as c')
    .innerJoin('shelves as s', 's.id', 'c.id')
    .select([...HEAD, 'c.createdAt', 's.passages'])
    .select([
      sql<number>`(select count(*) from documents where shelf_id = c.id)`.as('documents'),
      sql<Collection['embedding']>`case when ${MODEL} is null then 'off'
        when s.passages = 0 or s.embedding_model = ${MODEL} and s.embedded_up_to >= s.last_passage then 'done'
        else 'under_way' end`.as('embedding'),
      sql<string | null>`case when s.embedding_model = ${MODEL} then s.embedding_problem end`.as('embeddingProblem'),
    ])
    .where(sql<boolean>`(c.workspace_id is null or ${isAmongWorkspacesOf(user, 'c.workspace_id')})`);

export const findCollectionFor = (db: Db, user: User, id: string): Promise<Collection | undefined> =>
  seenBy(db, user).where('c.id', '=', id).executeTakeFirst();

export async function listCollections(
  db: Db,
  user: User,
  { limit, cursor = FIRST_ID, workspaceId }: PageRequest & { workspaceId?: string | undefined },
): Promise<Page<Collection>> {
  const rows = await seenBy(db, user)
    .where(sql<boolean>`coalesce(c.workspace_id = ${workspaceId ?? null}::uuid, true)`)
    .where('c.id', '>', cursor)
    .orderBy('c.id')
    .limit(limit + 1)
    .execute();
  return toPage(rows, limit, byId);
}

export async function searchCollections(
  db: Db,
  collections: readonly CollectionHead[],
  search: Search,
): Promise<Searched<Passage>> {
  const { items, ...way } = await searchIndexes(db, await indexesById(db, collections.map(byId)), search);
  const documents = await db
    .selectFrom('documents')
    .select(['id', 'name'])
    .where(sql<boolean>`id = any(${items.map(({ sourceId }) => sourceId)}::uuid[])`)
    .execute();
  const names = new Map([...collections, ...documents].map(({ id, name }) => [id, name]));
  const passages = items.flatMap(({ shelfId: indexId, sourceId, score: _score, byKeyword: _byKeyword, ...passage }) => {
    const collection = names.get(indexId);
    const document = names.get(sourceId);
    return collection && document
      ? { ...passage, collectionId: indexId, collection, documentId: sourceId, document }
      : [];
  });
  return { items: passages, ...way };
}

/** For `Policies.cached`: while no collection is recalled automatically, a turn need not search any. */
export const recallsKnowledge = async (db: Db): Promise<boolean> =>
  (await db.selectFrom('collections').select('id').where('autoRecall', '=', true).limit(1).execute()).length > 0;

/** Null stands for the team, whose collections every workspace has. */
export const workspacesWithCollections = async (db: Db): Promise<(string | null)[]> =>
  (await db.selectFrom('collections').select('workspaceId').distinct().execute()).map(({ workspaceId }) => workspaceId);
