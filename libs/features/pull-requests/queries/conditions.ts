import { isOverdue, mayWorkInSession } from '@muster/db';
import { sql } from 'kysely';
import type { StopCause } from '../contract/index.ts';

// `p` is a row of pull_requests, and `f` its session's row of follows.

/** Of the sessions that still exist, this one pushed to it last. */
export const PUSHED_LAST = sql<boolean>`not exists (
  select from pull_requests later join sessions on sessions.id = later.session_id
  where later.workspace_id = p.workspace_id and later.number = p.number and later.pushed_at > p.pushed_at)`;

/** A working copy pushes to one branch, so a session follows only the pull request that it pushed to last. */
export const IS_FOLLOWED = sql<boolean>`coalesce(f.is_on and p.state = 'open' and ${PUSHED_LAST}
  and not (select archived from sessions where id = p.session_id)
  and not exists (select from pull_requests where session_id = p.session_id and pushed_at > p.pushed_at), false)`;

export const IS_BUSY = sql<boolean>`(exists (select from turns where session_id = p.session_id and end_seq is null and status <> 'held')
  or exists (select from follows where session_id = p.session_id and open_round is not null))`;

export const ROUND_CALLS = sql`model_calls where asked_by && f.rounds`;

export const BUDGET_LEFT = sql<
  string | null
>`trim_scale(f.budget_usd - (select coalesce(sum(cost_usd), 0) from ${ROUND_CALLS}))`;

/** Why no further round can begin. A removed schedule has taken its rules and its budget with it. */
export const OBSTACLE = sql<StopCause | null>`case
  when not ${mayWorkInSession('f.user_id', 'f.session_id')} or ${isOverdue('f.user_id')} then 'no_rights'
  when cardinality(f.rounds) >= f.max_rounds then 'rounds'
  when ${BUDGET_LEFT} <= 0 then 'budget'
  when exists (select from turns join schedules on schedules.id = turns.schedule_id
    where turns.id = p.pushed_turn_id and schedules.removed_at is not null) then 'schedule_removed' end`;
