import type { Chunk } from '@muster/contracts';
import type { Db, Schema } from '@muster/db';
import { keysOf, withContext } from '@muster/search';
import { type Selectable, sql } from 'kysely';

export type SearchIndex = Selectable<Schema['shelves']>;
export type IndexPlace = Pick<SearchIndex, 'id' | 'kind' | 'workspaceId' | 'userId' | 'sessionId'>;

/** Between two batches, the process gets on with other things. */
const BATCH = 100;

/** Makes the index if need be. One change at a time keeps its counts right, and its passages in the order of their ids. */
export const lockIndex = (
  tx: Db,
  { id, kind, workspaceId, userId, sessionId }: IndexPlace,
  willChange = true,
): Promise<SearchIndex> =>
  tx
    .insertInto('shelves')
    .values({ id, kind, workspaceId, userId, sessionId })
    .onConflict((conflict) =>
      conflict.column('id').doUpdateSet({ version: sql`shelves.version + ${Number(willChange)}` }),
    )
    .returningAll()
    .executeTakeFirstOrThrow();

export const indexesById = (db: Db, ids: readonly string[]): Promise<SearchIndex[]> =>
  db.selectFrom('shelves').selectAll().where(sql<boolean>`id = any(${ids}::uuid[])`).orderBy('id').execute();

interface PassageSource {
  id: string;
  name: string;
  chunks: readonly Chunk[];
}

export async function addPassages(
  tx: Db,
  indexId: string,
  sources: readonly PassageSource[],
  paidBy: string,
): Promise<void> {
  const all = sources.flatMap(({ id, name, chunks }) => chunks.map((chunk) => ({ id, name, chunk })));
  const counts = new Map<number, number>();
  let terms = 0;
  for (let from = 0; from < all.length; from += BATCH) {
    const rows = all.slice(from, from + BATCH).map(({ id, name, chunk }) => {
      const keys = keysOf(indexId, withContext(name, chunk));
      for (const key of new Set(keys)) counts.set(key, (counts.get(key) ?? 0) + 1);
      terms += keys.length;
      return { ...chunk, sourceId: id, terms: `{${keys.join()}}` };
    });
    await sql`
      insert into passages (shelf_id, source_id, from_line, to_line, terms, heading, text)
      select ${indexId}, * from json_to_recordset(${JSON.stringify(rows)})
        as p("sourceId" uuid, "fromLine" int, "toLine" int, terms int[], heading text, text text)`.execute(tx);
  }
  await sql`
    with counted as (
      insert into shelf_terms as t select ${indexId}, * from unnest(${[...counts.keys()]}::int[], ${[...counts.values()]}::int[])
      on conflict (shelf_id, term) do update set passages = t.passages + excluded.passages
    )
    update shelves set passages = passages + ${all.length}, terms = terms + ${terms}, paid_by = ${paidBy},
      last_passage = coalesce((select max(id) from passages where shelf_id = ${indexId}), 0)
    where id = ${indexId}`.execute(tx);
}

export async function removePassages(tx: Db, indexId: string, sourceIds: readonly string[]): Promise<void> {
  if (!sourceIds.length) return;
  await sql`
    with gone as (
      delete from passages where source_id = any(${sourceIds}::uuid[]) returning id, terms
    ), counted as (
      update shelf_terms t set passages = t.passages - g.passages
      from (select term, count(distinct id) as passages from gone, unnest(terms) term group by term) g
      where t.shelf_id = ${indexId} and t.term = g.term
    )
    update shelves set passages = passages - (select count(*) from gone),
      terms = terms - (select coalesce(sum(cardinality(terms)), 0) from gone)
    where id = ${indexId}`.execute(tx);
  await sql`delete from shelf_terms where shelf_id = ${indexId} and passages = 0`.execute(tx);
}
