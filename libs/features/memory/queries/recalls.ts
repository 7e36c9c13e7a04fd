import { atomically, type Db } from '@muster/db';
import { sql } from 'kysely';
import type { MemoryKind, MemoryScope } from '../contract/values.ts';
import type { Entry } from '../rules/showing.ts';
import { lockedMemories } from './entries.ts';

// What a turn does with memories. Its indexes have been chosen for its sender and its session.

export type StoredEntry = Entry & { done: boolean };

const entriesIn = (db: Db, indexIds: readonly string[]) =>
  db
    .selectFrom('memories as m')
    .innerJoin('shelves as s', 's.id', 'm.shelfId')
    .select(['m.id', 'm.kind', 'm.text', 'm.done', sql<MemoryScope>`s.kind`.as('scope')])
    .where('m.status', '=', 'active')
    .where(sql<boolean>`m.shelf_id = any(${indexIds}::uuid[])`);

export const entriesById = (db: Db, indexIds: readonly string[], ids: readonly string[]): Promise<StoredEntry[]> =>
  entriesIn(db, indexIds).where(sql<boolean>`m.id = any(${ids}::uuid[])`).execute();

/** By the end of its id, which is how a model knows it. */
export const entriesNamed = (db: Db, indexIds: readonly string[], name: string): Promise<StoredEntry[]> =>
  entriesIn(db, indexIds).where(sql`right(m.id::text, 12)`, '=', name.slice(-12)).execute();

/** Those that are not done, the one with the best claim first. */
export async function openEntries(
  db: Db,
  indexIds: readonly string[],
  kinds: readonly MemoryKind[],
  { limit, offset = 0 }: { limit: number; offset?: number | undefined },
): Promise<{ entries: StoredEntry[]; total: number }> {
  const entries = await entriesIn(db, indexIds)
    .select(sql<number>`count(*) over ()`.as('total'))
    .where('m.kind', 'in', kinds)
    .where('m.done', '=', false)
    .orderBy(sql`m.pinned desc, m.importance desc, m.id desc`)
    .limit(limit)
    .offset(offset)
    .execute();
  return { entries, total: entries[0]?.total ?? 0 };
}

/** An entry counts once in a turn, however often this is repeated. */
export function recordRecalls(
  db: Db,
  turnId: string,
  ids: readonly string[],
  matchIds: readonly string[],
): Promise<void> {
  return atomically(db, async (tx) => {
    await sql`
      with recorded as (
        insert into recalls as r select ${turnId}, id, id = any(${matchIds}::uuid[]) from memories where ${lockedMemories(ids)}
        on conflict (turn_id, memory_id) do update set is_match = r.is_match or excluded.is_match returning memory_id
      )
      update memories m set uses = uses + 1, last_used_at = now()
      where id = any(array(select memory_id from recorded))
        and not exists (select from recalls where turn_id = ${turnId} and memory_id = m.id)`.execute(tx);
  });
}

/** With several matches, nobody can tell which of them helped or misled. The entry is locked first, as everywhere. */
export async function creditOutcome(db: Db, turnId: string, outcome: 'completed' | 'failed'): Promise<void> {
  await sql`
    with matched as materialized (select memory_id from recalls where turn_id = ${turnId} and is_match), credited as (
      update recalls set outcome = ${outcome} where turn_id = ${turnId} and outcome is null and memory_id = (
        select id from memories where id = (select memory_id from matched limit 1) and (select count(*) from matched) = 1 for update)
      returning memory_id
    )
    update memories set ${sql.ref(outcome)} = ${sql.ref(outcome)} + 1 where id = (select memory_id from credited)`.execute(
    db,
  );
}
