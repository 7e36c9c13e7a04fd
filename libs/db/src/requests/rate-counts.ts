import { sql } from 'kysely';
import type { Db } from '../database.ts';

/** Counts one more in a window that begins with its first. All gateways share the counts. */
export function countUse(db: Db, key: string, windowSeconds: number): Promise<{ count: number; secondsLeft: number }> {
  return db
    .selectFrom(sql<{ count: number }>`count_use(${key}, ${windowSeconds})`.as('counted'))
    .select(['count', sql<number>`ceil(extract(epoch from expires_at - now()))::int`.as('secondsLeft')])
    .executeTakeFirstOrThrow();
}

export async function uncountUse(db: Db, key: string): Promise<void> {
  await db.updateTable('rateCounts').set({ count: sql`greatest(count - 1, 0)` }).where('key', '=', key).execute();
}
