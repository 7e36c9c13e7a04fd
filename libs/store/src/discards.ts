import { Refusal } from '@muster/contracts';
import { sql } from 'kysely';
import { atomically, type Db } from './database.ts';
import { lockOpenTurns } from './inbox.ts';
import { NOW } from './secrets.ts';

export interface Discard {
  sessionId: string;
  copyId: string;
  /** The session stays, and only what git ignores goes. */
  onlyIgnored: boolean;
}

/** The log goes at once. The files are noted in the same transaction, so that no crash leaves them behind. */
export function deleteSession(db: Db, discard: Omit<Discard, 'onlyIgnored'>): Promise<void> {
  return atomically(db, async (tx) => {
    const [open] = await lockOpenTurns(tx, discard.sessionId);
    if (open)
      throw new Refusal('session_busy', `Turn ${open.id} is ${open.status}. Stop it, and then delete the session.`);
    const { numDeletedRows } = await tx.deleteFrom('sessions').where('id', '=', discard.sessionId).executeTakeFirst();
    if (numDeletedRows)
      await tx
        .insertInto('discards')
        .values(discard)
        .onConflict((conflict) => conflict.column('sessionId').doUpdateSet({ onlyIgnored: false, dueAt: NOW }))
        .execute();
  });
}

/**
 * Takes one that is due, removals first. Unless it is finished within `seconds`, it is due again. An eviction may fail
 * for good, as in a broken repository, so its pause doubles up to about a thousand times that.
 */
export async function takeDiscard(db: Db, seconds: number): Promise<Discard | undefined> {
  const { rows } = await sql<Discard>`
    update discards set tries = tries + 1,
      due_at = now() + make_interval(secs => ${seconds}) * case when only_ignored then 2 ^ least(tries, 10) else 1 end
    where session_id = (
      select session_id from discards where due_at <= now() order by only_ignored limit 1 for update skip locked)
    returning session_id, copy_id, only_ignored`.execute(db);
  return rows[0];
}

export async function finishDiscard(db: Db, { sessionId, onlyIgnored }: Discard): Promise<void> {
  await db
    .deleteFrom('discards')
    .where((eb) => eb.and({ sessionId, onlyIgnored }))
    .execute();
}
