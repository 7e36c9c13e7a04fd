import type { Embedded } from '@muster/contracts';
import { atomically, type Db, inSeconds } from '@muster/db';
import { withContext } from '@muster/search';
import { sql } from 'kysely';
import type { SearchIndex } from './indexes.ts';

// An index's passages are embedded in the order of their ids, so its row says how far that has got, and with which model.

export interface Unembedded {
  index: SearchIndex & { paidBy: string };
  passages: { id: number; text: string }[];
}

/** The next passages of the index that has waited longest. No other worker takes that index for `leaseSeconds`. */
export async function takeUnembedded(
  db: Db,
  model: string,
  count: number,
  leaseSeconds: number,
): Promise<Unembedded | undefined> {
  const { rows } = await sql<Unembedded['index']>`
    update shelves set embed_after = ${inSeconds(leaseSeconds)}, embedding_model = ${model},
      embedded_up_to = case when embedding_model = ${model} then embedded_up_to else 0 end
    where id = (
      select id from shelves
      where passages > 0 and embed_after <= now() and (embedding_model is distinct from ${model} or embedded_up_to < last_passage)
      order by embed_after limit 1 for no key update skip locked)
    returning *`.execute(db);
  const [index] = rows;
  if (!index) return undefined;
  const found = await db
    .selectFrom('passages as p')
    .leftJoin('documents as d', 'd.id', 'p.sourceId')
    .select(['p.id', 'p.heading', 'p.text', 'd.name'])
    .where('p.shelfId', '=', index.id)
    .where('p.id', '>', index.embeddedUpTo)
    .orderBy('p.id')
    .limit(count)
    .execute();
  return { index, passages: found.map((one) => ({ id: one.id, text: withContext(one.name ?? '', one) })) };
}

/** Without vectors, it only moves past the passages. */
export function saveEmbeddings(
  db: Db,
  { index, passages }: Unembedded,
  { model, vectors }: Pick<Embedded, 'model' | 'vectors'>,
): Promise<void> {
  const rows = JSON.stringify(vectors.map((vector, at) => ({ id: passages[at]?.id, vector })));
  return atomically(db, async (tx) => {
    const { numAffectedRows } = await sql`
      update shelves set embedded_up_to = ${passages.at(-1)?.id ?? index.lastPassage}, embed_after = now(),
        embedding_problem = null, dimensions = coalesce(${vectors[0]?.length ?? null}, dimensions)
      where id = ${index.id} and embedding_model = ${model} and embedded_up_to = ${index.embeddedUpTo}`.execute(tx);
    if (!numAffectedRows) return;
    await sql`
      insert into embeddings select p.id, p.shelf_id, p.source_id, ${model}, cardinality(v.vector), v.vector
      from json_to_recordset(${rows}) as v(id bigint, vector real[]) join passages p using (id)
      on conflict (passage_id) do update set model = excluded.model, dimensions = excluded.dimensions, vector = excluded.vector`.execute(
      tx,
    );
  });
}

export async function postponeEmbedding(db: Db, indexId: string, problem: string, seconds: number): Promise<void> {
  await db
    .updateTable('shelves')
    .set({ embedAfter: inSeconds(seconds), embeddingProblem: problem.toWellFormed().replaceAll('\0', '') })
    .where('id', '=', indexId)
    .execute();
}

/** After a change of settings, which may have mended what they were waiting for. */
export async function resumeEmbedding(db: Db): Promise<void> {
  await sql`
    update shelves set embed_after = now(), embedding_problem = null
    where id in (select id from shelves where embedding_problem is not null for no key update skip locked)`.execute(db);
}

/** For `Policies.cached`. Without one, searches go by keywords alone. */
export async function teamEmbeddingModel(db: Db): Promise<string | null> {
  const { model } = await db
    .selectFrom('settings')
    .select(sql<string | null>`team->>'embeddingModel'`.as('model'))
    .executeTakeFirstOrThrow();
  return model;
}
