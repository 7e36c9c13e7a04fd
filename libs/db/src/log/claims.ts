import { type LoggedEvent, weakMemoize } from '@muster/contracts';
import { type RawBuilder, sql } from 'kysely';
import { batched } from '../batched.ts';
import type { Db } from '../database.ts';
import { prepared, type Value } from '../prepared.ts';
import { type CopyRow, copyOf, type StoredCopy } from '../workspaces/copies.ts';
import { crashCountIf } from './crash-counts.ts';
import { decodeEvent, type EventRow } from './events.ts';
import { PREFETCH, type Prefetched, type PrefetchRow, prefetchedFrom } from './prefetch.ts';

export interface Lease {
  workerId: string;
  seconds: number;
}

type ClaimRow = CopyRow &
  PrefetchRow &
  Pick<Claim, 'epoch' | 'isBlank' | 'isTakeover' | 'silentMs' | 'crashCount'> & { ancestors: string[] | null };

export interface Claim extends StoredCopy {
  sessionId: string;
  epoch: number;
  /** Its workspace began empty, and no file has ever been near it. */
  isBlank: boolean;
  /** The worker that had it has died, or let its lease run out. */
  isTakeover: boolean;
  /** How long ago that worker was last heard from. */
  silentMs: number;
  crashCount: number;
  /** The sessions above it, the root first. */
  ancestors: string[];
  prefetched?: Prefetched;
}

const secondsAgo = (seconds: number | RawBuilder<unknown>): RawBuilder<unknown> =>
  sql`now() - make_interval(secs => ${seconds})`;

const SILENT_MS = sql`coalesce((select extract(epoch from now() - seen_at) * 1000 from workers where id = due.owner), 0)::float8`;

/**
 * Claims sessions that are due and have no live owner. While Postgres was down or stalled no worker could renew,
 * so only one whose own heartbeats have been unbroken for a lease may take over, unless the owner is known to be gone.
 */
function claiming(
  lease: Lease | { workerId: Value<string>; seconds: Value<number> },
  which: RawBuilder<unknown>,
  joined = sql``,
): RawBuilder<ClaimRow> {
  const leaseAgo = secondsAgo(lease.seconds);
  return sql`
    with due as materialized (
      select id, owner from sessions s ${joined}
      where wake_at <= now()
        and (owner is null or (select is_gone from workers where id = s.owner and id <> ${lease.workerId}) or (
          owner <> ${lease.workerId}
          and pg_postmaster_start_time() < ${leaseAgo}
          and exists (select from workers me where me.id = ${lease.workerId}
            and me.steady_since < ${leaseAgo} and me.seen_at > ${secondsAgo(sql`${lease.seconds} / 2.0::float8`)})
          and not exists (select from workers w where w.id = s.owner and w.seen_at > ${leaseAgo})))
      ${which}
    ), freed as (
      delete from provider_slots where holder = any(array(select id from due))
    )
    update sessions s set owner = ${lease.workerId}, epoch = epoch + 1, strikes = ${crashCountIf(sql`due.owner is not null`)} from due, workspaces w
    where s.id = due.id and w.id = s.workspace_id
    returning s.id, s.epoch, s.strikes as crash_count, due.owner is not null as is_takeover, ${SILENT_MS} as silent_ms, s.workspace_id, s.ref, s.forked_from, s.copy_id, to_json(s.ancestors) as ancestors, w.source, w.trusted, w.settings, w.sealed_credential,
      w.source->>'kind' = 'empty' and (select id from working_copies where id = w.id) is null as is_blank ${PREFETCH}`;
}

function toClaim(row: ClaimRow): Claim {
  const stored = copyOf(row);
  return {
    sessionId: row.id,
    epoch: row.epoch,
    ...stored,
    isBlank: row.isBlank,
    isTakeover: row.isTakeover,
    silentMs: row.silentMs,
    crashCount: row.crashCount,
    ancestors: row.ancestors ?? [],
    prefetched: prefetchedFrom(row, stored.copy.id),
  };
}

/** The limit cuts nothing. It has the planner expect one row, where it would expect ten and read a small table whole. */
const claimingNamed = (lock: RawBuilder<unknown>) =>
  prepared((_, workerId: Value<string>, seconds: Value<number>, ids: Value<string>) =>
    claiming(
      { workerId, seconds },
      sql`and id = any(string_to_array(${ids}, ' ')::uuid[]) limit cardinality(string_to_array(${ids}, ' ')) ${lock}`,
    ),
  );

const claimWaiting = claimingNamed(sql`for no key update`);
const claimUnlocked = claimingNamed(sql`for no key update skip locked`);

const claimsOf = weakMemoize(({ workerId, seconds }: Lease) =>
  batched({
    keyOf: (sessionId: string) => sessionId,
    async run(db, ids) {
      const rows = await claimUnlocked(db, workerId, seconds, ids.join(' '));
      return ids.map((id) => rows.filter((row) => row.id === id));
    },
  }),
);

/** Claims share a statement. If that finds the row locked, this waits for it: the gateway may be adding the next input. */
export async function claimSession(db: Db, lease: Lease, sessionId: string): Promise<Claim[]> {
  const shared = await claimsOf(lease)(db, sessionId);
  const rows = shared.length ? shared : await claimWaiting(db, lease.workerId, lease.seconds, sessionId);
  return rows.map(toClaim);
}

/** The sessions that run or wait to, each with the sender of its first open turn. It reads none while none waits. */
const CONTENDERS = sql`
  select id, owner, wake_at, coalesce(
    (select user_id from turns where session_id = c.id and end_seq is null order by position limit 1), user_id) as user_id
  from sessions c
  where wake_at <= now() and exists (select from sessions where wake_at <= now() and owner is null)`;

/**
 * Everyone's first session comes before anyone's second, and those that already run count.
 * Among equals, the users in `served` come last, and in that order.
 */
export async function claimDue(db: Db, lease: Lease, limit: number, served: readonly string[] = []): Promise<Claim[]> {
  const { rows } = await claiming(
    lease,
    sql`order by place nulls first, array_position(${served}::uuid[], ranked.user_id) nulls first, wake_at
      limit ${limit} for no key update of s skip locked`,
    sql`left join (
      select id, user_id, row_number() over (partition by user_id order by owner is null, wake_at) as place
      from (${CONTENDERS}) c) ranked using (id)`,
  ).execute(db);
  return rows.map(toClaim);
}

/** One user's sessions: on any worker, on this one, and on none for longer than a sweep. */
export interface Share {
  userId: string;
  running: number;
  here: number;
  waiting: number;
}

export async function sharesOf(db: Db, workerId: string): Promise<Share[]> {
  const { rows } = await sql<Share>`
    select user_id, count(owner) as running, count(*) filter (where owner = ${workerId}) as here,
      count(*) filter (where owner is null and wake_at < ${secondsAgo(1)}) as waiting
    from (${CONTENDERS}) c group by user_id order by min(wake_at) desc`.execute(db);
  return rows;
}

/** Gives a session up as it stands, still runnable, for any worker to go on with. A delay means that its loop failed. */
export async function abandon(
  db: Db,
  { sessionId, epoch }: Pick<Claim, 'sessionId' | 'epoch'>,
  delaySeconds: number,
): Promise<void> {
  await sql`
    update sessions set owner = null, wake_at = now() + make_interval(secs => ${delaySeconds}), strikes = ${crashCountIf(sql`${delaySeconds > 0}`)}
    where id = ${sessionId} and epoch = ${epoch} and owner is not null`.execute(db);
}

const claimedLog = prepared(
  (_, sessionId: Value<string>, epoch: Value<number>, afterSeq: Value<number>) =>
    sql<{ owned: boolean } & (EventRow | { seq: null })>`
      select s.epoch = ${epoch} and s.owner is not null as owned, e.seq, e.version, e.payload
      from sessions s left join events e on e.session_id = s.id and e.seq > ${afterSeq}
      where s.id = ${sessionId} order by e.seq`,
);

/** The events after `afterSeq`, and whether the claim still held when they were read. */
export async function readClaimed(
  db: Db,
  { sessionId, epoch }: Pick<Claim, 'sessionId' | 'epoch'>,
  afterSeq: number,
): Promise<{ events: LoggedEvent[]; owned: boolean }> {
  const rows = await claimedLog(db, sessionId, epoch, afterSeq);
  return {
    events: rows.flatMap((row) => (row.seq === null ? [] : [decodeEvent(row)])),
    owned: rows[0]?.owned ?? false,
  };
}
