import type { Db } from '@muster/db';
import { BM25, type KeywordMatch, type KeywordPlan, keyOf, planKeywords, questionOf } from '@muster/search';
import { type RawBuilder, sql } from 'kysely';
import type { SearchIndex } from './indexes.ts';

const MOST_TERMS = 300;
/** Scored of those that have only common terms, for each choice of those. */
const SAMPLE = 200;

export interface SearchScope {
  indexes: readonly SearchIndex[];
  /** Memories or documents that are left out. */
  without: readonly string[];
  /** Keeps to the documents of this name, or in a folder of this name. */
  under: string | undefined;
  limit: number;
}

/** A condition on `source_id`. With `is true`, the documents are listed once and hashed, whatever the statistics say. */
export function isInScope({ indexes, without, under }: SearchScope): RawBuilder<boolean> {
  const isWanted = sql<boolean>`source_id <> all(${without}::uuid[])`;
  if (!under) return isWanted;
  return sql`${isWanted} and (source_id in (
    select id from documents where shelf_id = any(${indexes.map(({ id }) => id)}::uuid[]) and starts_with(name || '/', ${`${under}/`}))) is true`;
}

const total = (numbers: readonly number[]): number => numbers.reduce((sum, one) => sum + one, 0);

async function countsOf(db: Db, indexes: readonly SearchIndex[], terms: readonly string[]) {
  const wanted = indexes.flatMap(({ id }) => terms.map((term) => ({ id, term })));
  const { rows } = await sql<{ at: number; passages: number }>`
    select at, t.passages
    from unnest(${wanted.map(({ id }) => id)}::uuid[], ${wanted.map(({ id, term }) => keyOf(id, term))}::int[])
      with ordinality w(id, term, at),
    lateral (select passages from shelf_terms where shelf_id = w.id and term = w.term offset 0) t`.execute(db);
  return rows.flatMap(({ at, passages }) => [wanted[at - 1] ?? []].flat().map((one) => ({ ...one, passages })));
}

/** `has` are the plan's terms that occur on this index. */
function scoredOn(indexId: string, has: string[], plan: KeywordPlan, length: number, scope: SearchScope) {
  const keys = (terms: readonly string[]): RawBuilder<unknown> =>
    sql`${terms.flatMap((term) => (has.includes(term) ? keyOf(indexId, term) : []))}::int[]`;
  const passages = sql`select id, shelf_id, terms from passages where ${isInScope(scope)}`;
  const candidates = [
    sql`(${passages} and terms && ${keys(plan.rare)})`,
    ...plan.sampled
      .filter((terms) => terms.some((term) => has.includes(term)))
      .map((terms) => sql`(${passages} and terms @> ${keys(terms)} limit ${SAMPLE})`),
  ];
  const each = (
    separator: string,
    write: (term: string, count: string, weight: number) => string,
  ): RawBuilder<unknown> =>
    sql.raw(has.map((term, at) => write(term, `count_${at}`, plan.weights.get(term) ?? 0)).join(separator));
  // The terms are in order, so two binary searches count one of them. Only numbers are written into the text.
  const counted = each(', ', (term, count) => {
    const key = keyOf(indexId, term);
    return `width_bucket(${key}, terms) - width_bucket((${key - 1})::int, terms) as ${count}`;
  });
  const { saturation: k, length: b } = BM25;
  return sql`
    select id, ${each(' + ', (_, count, weight) => `${weight * (k + 1)}::float8 * ${count} / (${count} + damping)`)} as bm25,
      ${each(' + ', (_, count, weight) => `${weight}::float8 * least(${count}, 1)`)} as covered
    from (
      select id, ${counted}, ${k * (1 - b)}::float8 + ${(k * b) / length}::float8 * cardinality(terms) as damping
      from (${sql.join(candidates, sql` union all `)} offset 0) candidates where shelf_id = ${indexId} offset 0) counted`;
}

/** BM25. Its cost does not grow with the indexes, since it scores only the passages that have the question's rarer terms. */
export async function byKeywords(tx: Db, scope: SearchScope, text: string): Promise<KeywordMatch[]> {
  const { indexes, limit } = scope;
  const question = new Map([...questionOf(text)].slice(0, MOST_TERMS));
  const found = await countsOf(tx, indexes, [...question.keys()]);
  const counts = new Map<string, number>();
  for (const { term, passages } of found) counts.set(term, (counts.get(term) ?? 0) + passages);
  const passages = total(indexes.map((index) => index.passages));
  const plan = planKeywords(question, counts, passages);
  const length = total(indexes.map(({ terms }) => terms)) / passages;
  const planned = found.filter(({ term }) => plan.weights.has(term));
  const scored = Array.from(
    Map.groupBy(planned, ({ id }) => id),
    ([id, has]) =>
      scoredOn(
        id,
        has.map(({ term }) => term),
        plan,
        length,
        scope,
      ),
  );
  if (!scored.length) return [];
  const { rows } = await sql<KeywordMatch>`
    select distinct * from (${sql.join(scored, sql` union all `)}) scored order by bm25 desc, id desc limit ${limit}`.execute(
    tx,
  );
  return rows;
}
