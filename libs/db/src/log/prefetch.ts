import type { Placement, Session } from '@muster/contracts';
import { covers, sessionRight, type WorkspacePerson } from '@muster/policy';
import { sql } from 'kysely';
import type { LogStart } from './checkpoints.ts';
import type { EventRow } from './events.ts';

/** What a session's first step would otherwise ask for in three round trips, as it was at the claim. */
export interface Prefetched {
  placement: Placement | undefined;
  /** The whole log, if that is short and has never been near a crash. */
  log: LogStart | undefined;
  /** The first open turn, if its sender may work in the session. */
  allowed: { turnId: string; userId: string; isOwnAndPrivate: boolean } | undefined;
}

export const SHORT_LOG = { events: 64, eventBytes: 16 * 1024 };
/** A sweep may claim thousands of sessions, whose logs would make too large an answer. */
const MOST_LOGS = 100;

export interface PrefetchRow {
  placements: (Placement & { id: string })[] | null;
  log: EventRow[] | null;
  lastSeq: number;
  sender: (WorkspacePerson & Pick<Session, 'visibility'> & { turnId: string; author: string }) | null;
}

/** More columns for a claim of session `s` in workspace `w`, which is among those that are `due`. */
export const PREFETCH = sql`,
  (select json_agg(c) from working_copies c
    where c.id = any(array[s.id, w.id, s.copy_id]) and (select d.id from dead_runners d where d.id = c.runner) is null) as placements,
  s.last_seq, (select json_agg(e order by seq) from (
    select seq, version, payload from events where session_id = s.id and octet_length(payload) <= ${sql.lit(SHORT_LOG.eventBytes)}
      and s.strikes = 0 and s.last_seq <= ${sql.lit(SHORT_LOG.events)} and (select count(*) from due) <= ${sql.lit(MOST_LOGS)}) e) as log,
  (select json_build_object('turnId', t.id, 'userId', u.id, 'role', u.role, 'author', s.user_id, 'visibility', s.visibility,
      'membership', (select role from memberships where workspace_id = w.id and user_id = u.id))
    from (select id, user_id from turns where session_id = s.id and end_seq is null order by position limit 1) t
      join users u on u.id = t.user_id and u.removed_at is null) as sender`;

export function prefetchedFrom({ placements, log, lastSeq, sender }: PrefetchRow, copyId: string): Prefetched {
  const right = sender && sessionRight(sender, { userId: sender.author, visibility: sender.visibility });
  return {
    placement: placements?.find(({ id }) => id === copyId),
    // An input that the claim had to wait for is counted in last_seq, and is not among the events that it saw.
    log: log?.length === lastSeq ? { rows: log, more: false } : undefined,
    allowed:
      sender && covers(right, 'write')
        ? { ...sender, isOwnAndPrivate: sender.visibility === 'private' && sender.author === sender.userId }
        : undefined,
  };
}
