import { Refusal } from '@muster/contracts';
import { atomically, type Db } from './database.ts';
import { lockOpenTurns } from './inbox.ts';
import { inSeconds, NOW } from './secrets.ts';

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

/** Takes one that is due. Unless it is finished within `seconds`, it is due again. */
export const takeDiscard = (db: Db, seconds: number): Promise<Discard | undefined> =>
  db
    .updateTable('discards')
    .set({ dueAt: inSeconds(seconds) })
    .where(
      'sessionId',
      '=',
      db.selectFrom('discards').select('sessionId').where('dueAt', '<=', NOW).limit(1).forUpdate().skipLocked(),
    )
    .returning(['sessionId', 'copyId', 'onlyIgnored'])
    .executeTakeFirst();

export async function finishDiscard(db: Db, { sessionId, onlyIgnored }: Discard): Promise<void> {
  await db
    .deleteFrom('discards')
    .where((eb) => eb.and({ sessionId, onlyIgnored }))
    .execute();
}
