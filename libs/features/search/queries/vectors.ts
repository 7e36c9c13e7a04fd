import { codeOf } from '@muster/contracts';
import type { Db } from '@muster/db';
import type { NearMatch } from '@muster/search';
import { sql } from 'kysely';
import { isInScope, type SearchScope } from './keywords.ts';

/** Up to so many passages, comparing them all is quicker than a vector index that holds all the others too. */
const FEW = 2000;
const NOT_ALLOWED = ['42501', '0A000', '58P01'];

/** Where the server has it and this role may. Searches work without. */
export async function enablePgvector(db: Db): Promise<void> {
  const { rows } = await sql`
    select from pg_available_extensions where name = 'vector' and installed_version is null`.execute(db);
  if (!rows.length) return;
  await sql`create extension if not exists vector`
    .execute(db)
    .catch((error) => NOT_ALLOWED.includes(codeOf(error) ?? '') || Promise.reject(error));
}

/** Before 0.8, an index could not go on until enough rows had passed a filter. */
const HAS_PGVECTOR = sql<boolean>`exists (select from pg_extension
  where extname = 'vector' and extversion !~ '^0\\.[0-7]\\.' and to_regtype('halfvec') is not null)`;

export async function hasPgvector(db: Db): Promise<boolean> {
  return (await sql`select where ${HAS_PGVECTOR}`.execute(db)).rows.length > 0;
}

/** Makes the indexes that are missing: for a new model, after a restore, or once pgvector has been installed. */
export async function indexVectors(db: Db): Promise<void> {
  await sql`
    select index_vectors(dimensions) from (select distinct dimensions from shelves where dimensions > 0) d
    where ${HAS_PGVECTOR}`.execute(db);
}

export async function byMeaning(
  tx: Db,
  scope: SearchScope,
  { model, vector, withPgvector }: { model: string; vector: readonly number[]; withPgvector: boolean },
): Promise<NearMatch[]> {
  const { indexes, limit } = scope;
  const dimensions = sql.lit(vector.length);
  const numbers = sql`${vector}::real[]`;
  const isMany = indexes.reduce((sum, { passages }) => sum + passages, 0) > FEW;
  const distance = withPgvector
    ? sql`vector::halfvec(${dimensions}) <#> ${numbers}::halfvec(${dimensions})`
    : sql`-(select sum(a * b) from (select unnest(vector) as a, unnest(${numbers}) as b) pairs)`;
  const isIndexed = withPgvector && isMany;
  if (isIndexed)
    await sql`set local hnsw.iterative_scan = relaxed_order; set local hnsw.ef_search = 100; set local enable_sort = off`.execute(
      tx,
    );
  const { rows } = await sql<NearMatch>`
    select id, -distance::float8 as cosine from (
      select passage_id as id, ${distance} as distance from embeddings
      where dimensions = ${dimensions} and model = ${model} and shelf_id = any(${indexes.map(({ id }) => id)}::uuid[])
        and ${isInScope(scope)} ${isIndexed ? sql`` : sql`offset 0`}) compared
    order by distance limit ${limit}`.execute(tx);
  return rows;
}
