import type { Priority } from '@muster/contracts';
import { sql } from 'kysely';
import type { Db } from './database.ts';

/** A claimed session, whose slot is freed when it is next claimed; or a lone call, whose slot expires. */
export type SlotHolder = { id: string; epoch: number } | { id: string; epoch: 0; seconds: number };

export interface SlotRequest {
  holder: SlotHolder;
  providerId: string;
  count: number;
  priority: Priority;
}

/** Takes one of a provider's slots if any is free. While a normal turn waits on any worker, no background one gets one. */
export async function takeSlot(db: Db, { holder, providerId, count, priority }: SlotRequest): Promise<boolean> {
  const seconds = 'seconds' in holder ? holder.seconds : null;
  const { rows } = await sql`
    with expired as (
      delete from provider_slots where provider_id = ${providerId} and expires_at < now()
    ), taken as (
      insert into provider_slots (provider_id, slot, holder, epoch, expires_at)
      select ${providerId}, n, ${holder.id}, ${holder.epoch}, now() + make_interval(secs => ${seconds})
      from generate_series(1, ${count}::int) n
      where not exists (select from provider_slots where provider_id = ${providerId} and slot = n)
        and (${seconds !== null} or exists (
          select from sessions where id = ${holder.id} and epoch = ${holder.epoch} and owner is not null))
        and (${priority === 'normal'} or not exists (
          select from providers where id = ${providerId} and people_waiting_until > now()))
      order by n limit 1
      on conflict do nothing returning slot
    ), held as (
      -- The holder may have one already, if the reply to an earlier try was lost.
      select slot from taken union all select slot from provider_slots where holder = ${holder.id} and epoch = ${holder.epoch}
    ), waiting as (
      update providers set people_waiting_until = now() + interval '1 second'
      where id = ${providerId} and ${priority === 'normal'} and not exists (select from held)
        and coalesce(people_waiting_until < now() + interval '500 ms', true)
    )
    select slot from held`.execute(db);
  return rows.length > 0;
}

export async function freeSlot(db: Db, { id, epoch }: SlotHolder): Promise<void> {
  await db.deleteFrom('providerSlots').where('holder', '=', id).where('epoch', '<=', epoch).execute();
}
