import type { Chunk, Embedded } from '@muster/contracts';
import { USUAL_SIMILARITY } from '@muster/contracts';
import { atomically, type Db } from '@muster/db';
import { type Hit, hitsOf, merged } from '@muster/search';
import { sql } from 'kysely';
import type { Meaning } from '../contract/embedding.ts';
import type { Searched } from '../contract/search.ts';
import type { SearchIndex } from './indexes.ts';
import { byKeywords } from './keywords.ts';
import { byMeaning, hasPgvector } from './vectors.ts';

/** From each kind of search, before they are merged. */
const CANDIDATES = 60;
/** The numbers that an exact scan gets through in a few seconds. */
const MOST_SCANNED = 40_000_000;

export interface Search {
  /** Each is searched for by itself. */
  parts: readonly string[];
  /** Asked only if an index has vectors to compare with. It gives one for each part. */
  meaning(): Promise<Meaning>;
  /** Memories or documents that are left out. */
  without?: readonly string[];
  /** Keeps to the documents of this name, or in a folder of this name. */
  under?: string;
}

type Found = Hit & Chunk & { shelfId: string; sourceId: string };

type SearchMethod = Omit<Searched<never>, 'items'> & { embedded?: Embedded };

async function chooseMethod(db: Db, indexes: readonly SearchIndex[], search: Search): Promise<SearchMethod> {
  const embedded = indexes.some(({ embeddedUpTo }) => embeddedUpTo) ? await search.meaning() : null;
  if (!embedded || 'problem' in embedded) return { method: 'keywords', problem: embedded?.problem ?? null };
  if (await hasPgvector(db)) return { method: 'pgvector', problem: null, embedded };
  const numbers = indexes.reduce((sum, { passages }) => sum + passages, 0) * embedded.vectors.flat().length;
  return numbers > MOST_SCANNED
    ? {
        method: 'keywords',
        problem: 'There are too many vectors to compare one by one. An admin can install pgvector.',
      }
    : { method: 'exact', problem: null, embedded };
}

/** The best passages of these indexes, and of no other. Whoever calls has seen to it that they may be read. */
export async function searchIndexes(db: Db, all: readonly SearchIndex[], search: Search): Promise<Searched<Found>> {
  const indexes = all.filter(({ passages }) => passages);
  if (!indexes.length || !search.parts.length) return { items: [], method: 'keywords', problem: null };
  const { embedded, ...how } = await chooseMethod(db, indexes, search);
  const scope = { indexes, without: search.without ?? [], under: search.under, limit: CANDIDATES };
  const items = await atomically(db, async (tx) => {
    // The planner takes a filter on an array for cheap, and its statistics lag behind a large upload.
    await sql`set local enable_seqscan = off`.execute(tx);
    const lists: Hit[][] = [];
    for (const [at, part] of search.parts.entries()) {
      const keywords = await byKeywords(tx, scope, part);
      const vector = embedded?.vectors[at];
      const near =
        embedded && vector
          ? await byMeaning(tx, scope, { ...embedded, vector, withPgvector: how.method === 'pgvector' })
          : [];
      lists.push(hitsOf(keywords, near, embedded?.similarity ?? USUAL_SIMILARITY));
    }
    const hits = merged(lists).slice(0, CANDIDATES);
    const rows = await tx
      .selectFrom('passages')
      .select(['id', 'shelfId', 'sourceId', 'heading', 'fromLine', 'toLine', 'text'])
      .where(sql<boolean>`id = any(${hits.map(({ id }) => id)}::bigint[])`)
      .execute();
    return hits.flatMap((hit) => rows.filter(({ id }) => id === hit.id).map((row) => ({ ...hit, ...row })));
  });
  // A long memory has several passages, and is found once.
  const isOfMemory = !indexes.some(({ kind }) => kind === 'collection' || kind === 'code');
  const isFirst = (item: Found): boolean => items.find(({ sourceId }) => sourceId === item.sourceId) === item;
  return { items: isOfMemory ? items.filter(isFirst) : items, ...how };
}
