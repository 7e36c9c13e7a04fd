import { sql } from 'kysely';
import { ZONE } from '../ledger/roll-up-specs.ts';
import { failedTurnOf } from '../sessions/turn-status.ts';

const idOf = (field: string) => sql`(notifications.data->>${sql.lit(field)})::uuid`;

/**
 * Whether what a row of `notifications` warns of is still so. It is asked when the inbox is read, since time alone
 * resolves some of them, and others are resolved in many ways.
 */
export const IS_UNRESOLVED = sql<boolean>`case
  when notifications.type in ('budget.warning', 'budget.exceeded') then exists (
    select from budgets b where b.id = ${idOf('budgetId')} and notifications.key =
      concat_ws(' ', notifications.type, b.id, period_start(b.period, (now() at time zone ${ZONE})::date), b.limit_usd))
  when notifications.type = 'token.expiring' then exists (
    select from tokens t where t.id = ${idOf('tokenId')} and t.revoked_at is null)
  when notifications.type in ('sso.due', 'sso.overdue') then exists (
    select from sso_deadlines d join users u on u.id = d.user_id where d.user_id = ${idOf('userId')} and u.removed_at is null)
  when notifications.type = 'follow.stopped' then exists (
    select from follows f join pull_requests p using (session_id)
    where f.session_id = ${idOf('sessionId')} and not f.is_on and p.state = 'open')
  when notifications.type = 'turn.failed' then (${failedTurnOf(idOf('sessionId'))} = ${idOf('turnId')}) is true
  else true end`;
