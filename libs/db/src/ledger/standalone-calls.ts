import { type Held, type ModelCall, splitModelName } from '@muster/contracts';
import { sql } from 'kysely';
import type { Db } from '../database.ts';
import { SETTLING, type Settled, settlementOf } from '../log/projection.ts';
import { countingAgainstBudgets, settlementChanges } from './budget-changes.ts';

export type StandaloneCall = Pick<ModelCall, 'userId' | 'kind'> &
  Partial<Pick<ModelCall, 'workspaceId' | 'sessionId' | 'turnId' | 'scheduleId'>> & { model: string };

/** The row of a model call that is in no session's log. As for any other, it comes before the request. */
export async function openStandaloneCall(
  db: Db,
  call: StandaloneCall & { id: string; holdUsd: string | null; held: Held },
): Promise<void> {
  const { providerId, modelId } = splitModelName(call.model);
  const { workspaceId = null, sessionId = null, turnId = null, scheduleId = null } = call;
  await sql`
    insert into model_calls (id, user_id, provider, model, kind, hold_usd, held, workspace_id, session_id, turn_id, schedule_id, root_id, asked_by)
    values (${call.id}, ${call.userId}, ${providerId}, ${modelId}, ${call.kind}, ${call.holdUsd}, ${JSON.stringify(call.held)},
      ${workspaceId}, ${sessionId}, ${turnId}, ${scheduleId}, (select ancestors[1] from sessions where id = ${sessionId}),
      (select asked_by from turns where id = ${turnId}))`.execute(db);
}

/** A worker that has not yet heard of the first budget takes no hold, so a counter gets none of one back. */
const KEEPING_HOLD = 'least(coalesce(m.hold_usd, 0), coalesce(c.cost_usd, 0))';

export async function settleStandaloneCall(db: Db, call: Settled): Promise<void> {
  await sql`
    with settled as (select * from json_populate_recordset(null::model_calls, ${JSON.stringify([settlementOf(null, call)])})),
      counted as materialized (${sql.raw(countingAgainstBudgets([settlementChanges('settled', KEEPING_HOLD)]))})
    ${sql.raw(SETTLING)} from settled c, counted where m.id = c.id and m.outcome is null`.execute(db);
}

/** Such a call has no log from which another worker would find that it was lost. Nor has an outside agent's prompt, once its turn was given up. */
export async function settleLostStandaloneCalls(db: Db, olderThanSeconds: number): Promise<number> {
  const { numAffectedRows } = await sql`
    update model_calls set outcome = 'unknown', estimated = true, cost_usd = hold_usd
    where not rolled_up and outcome is null
      and (session_id is null or kind in ('embedding', 'extraction', 'side')
        or kind = 'external' and not exists (select from turns where id = turn_id and end_seq is null))
      and started_at < now() - make_interval(secs => ${olderThanSeconds})`.execute(db);
  return Number(numAffectedRows);
}
