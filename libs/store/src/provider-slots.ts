import { sql } from 'kysely';
import type { Db } from './database.ts';

interface Holder {
  sessionId: string;
  epoch: number;
}

/** Takes one of a provider's `count` slots if any is free. Claiming a session frees the slot of its last owner. */
export async function takeSlot(db: Db, holder: Holder, providerId: string, count: number): Promise<boolean> {
  // The session may have one already, if the reply to an earlier try was lost.
  const { rows } = await sql`
    with taken as (insert into provider_slots (provider_id, slot, session_id, epoch)
    select ${providerId}, n, s.id, s.epoch from generate_series(1, ${count}::int) n, sessions s
    where s.id = ${holder.sessionId} and s.epoch = ${holder.epoch} and s.owner is not null
      and not exists (select from provider_slots where provider_id = ${providerId} and slot = n)
    order by n limit 1
    on conflict do nothing returning slot)
    select slot from taken union all
    select slot from provider_slots where session_id = ${holder.sessionId} and epoch = ${holder.epoch}`.execute(db);
  return rows.length > 0;
}

export async function freeSlot(db: Db, { sessionId, epoch }: Holder): Promise<void> {
  await db.deleteFrom('providerSlots').where('sessionId', '=', sessionId).where('epoch', '<=', epoch).execute();
}
