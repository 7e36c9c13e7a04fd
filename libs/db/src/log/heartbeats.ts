import { sql } from 'kysely';
import type { Db } from '../database.ts';
import type { Lease } from './claims.ts';

/** A little more than lies between two heartbeats. */
const OVERDUE_SECONDS = 1.2;

/** A worker that has missed a heartbeat, as of its last one. */
export interface OverdueWorker {
  id: string;
  seenAt: string;
  natsServer: string;
}

export interface Heartbeat {
  owned: [sessionId: string, epoch: number, lastSeq: number][];
  /** Some session is due and has no live owner, so a sweep may find work. */
  hasUnowned: boolean;
  /** Only those that were connected to the same NATS server. */
  overdue: OverdueWorker[];
}

/** Renews a worker's lease, on Postgres's clock. Its answer is all that an idle worker has to know. */
export async function heartbeat(
  db: Db,
  { workerId, seconds }: Lease,
  natsServer: string | null = null,
): Promise<Heartbeat> {
  const { rows } = await sql<Heartbeat>`
    with beat as (
      insert into workers as w (id, seen_at, steady_since, nats_server) values (${workerId}, now(), now(), ${natsServer})
      on conflict (id) do update set seen_at = now(), nats_server = excluded.nats_server, is_gone = false,
        steady_since = case when w.seen_at > now() - make_interval(secs => ${seconds / 2}) then w.steady_since else now() end
    ), live as (
      select * from workers where seen_at > now() - make_interval(secs => ${seconds}) and not is_gone
    )
    select coalesce(json_agg(json_build_array(id, epoch, last_seq)) filter (where owner = ${workerId}), '[]') as owned,
      coalesce(bool_or(owner is null or owner not in (select id from live)), false) as has_unowned,
      (select coalesce(json_agg(json_build_object('id', id, 'seenAt', seen_at, 'natsServer', nats_server)), '[]') from live
        where id <> ${workerId} and nats_server = ${natsServer}
          and seen_at < now() - make_interval(secs => ${OVERDUE_SECONDS})) as overdue
    from sessions where wake_at <= now()`.execute(db);
  return rows[0] ?? { owned: [], hasUnowned: false, overdue: [] };
}

/** Lets any worker take its sessions at once, unless it has been heard from since. */
export async function markGone(db: Db, { id, seenAt }: OverdueWorker): Promise<void> {
  await sql`update workers set is_gone = true where id = ${id} and seen_at = ${seenAt}`.execute(db);
}

/** Ends a worker's lease at once, and forgets workers that died long ago. */
export async function endLease(db: Db, workerId: string): Promise<void> {
  await sql`delete from workers where id = ${workerId} or seen_at < now() - interval '1 day'`.execute(db);
}
