import { EVENT_VERSION, type LoggedEvent } from '@muster/contracts';
import { CompiledQuery } from 'kysely';
import type { Db } from './database.ts';
import { encodeEvent } from './events.ts';
import { Projection, settleStatement } from './projection.ts';

export interface SessionAppend {
  sessionId: string;
  epoch: number;
  afterSeq: number;
  events: readonly LoggedEvent[];
  release?: { wakeAt: string | null } | undefined;
}

// A locked session is skipped, which its worker takes as a conflict: one session never holds up the others.
const STATEMENT = `
  with asked as (
    select * from json_to_recordset($1)
      as a(id uuid, epoch int, after_seq int, last_seq int, release boolean, wake_at timestamptz)
  ), held as materialized (
    select a.* from asked a, lateral (
      select from sessions s
      where s.id = a.id and s.epoch = a.epoch and s.last_seq = a.after_seq and s.owner is not null
      for no key update skip locked) s
  ), accepted as (
    update sessions s set last_seq = h.last_seq,
      owner = case when h.release then null else s.owner end,
      wake_at = case when h.release then h.wake_at else s.wake_at end
    from held h where s.id = h.id returning s.id, s.workspace_id
  ), logged as (
    insert into events (session_id, seq, version, type, payload)
    select e.session_id, e.seq, ${EVENT_VERSION}, e.type, e.payload
    from json_to_recordset($2) as e(session_id uuid, seq int, type text, payload text)
    where e.session_id in (select id from accepted)
  ), turns_changed as (
    update turns t set status = coalesce(c.status, t.status),
      answer_seq = coalesce(c.answer_seq, t.answer_seq), end_seq = c.end_seq
    from json_to_recordset($3) as c(session_id uuid, id uuid, status text, answer_seq int, end_seq int)
    where t.id = c.id and c.session_id in (select id from accepted)
  ), calls_opened as (
    insert into model_calls (id, session_id, turn_id, user_id, workspace_id, provider, model, hold_usd)
    select c.id, c.session_id, c.turn_id, (select user_id from turns where id = c.turn_id), a.workspace_id,
      c.provider, c.model, c.hold_usd
    from json_populate_recordset(null::model_calls, $4) c join accepted a on a.id = c.session_id
  ), approvals_opened as (
    insert into approvals select * from json_populate_recordset(null::approvals, $6)
    where session_id in (select id from accepted)
  ), approvals_ended as (
    update approvals a set status = c.status, decision_seq = c.decision_seq
    from json_populate_recordset(null::approvals, $7) c where a.id = c.id and c.session_id in (select id from accepted)
  ), processes_started as (
    insert into processes select * from json_populate_recordset(null::processes, $8)
    where session_id in (select id from accepted)
  ), calls_settled as (
    ${settleStatement('$5')} and c.session_id in (select id from accepted)
  )
  select id from accepted`;

/**
 * Appends to many sessions in one statement, with the tables that follow the log, and returns those that it accepted.
 * Each is conditional on its epoch and on the end of its log, so a worker that was paused can write nothing.
 */
export async function appendAll(db: Db, appends: readonly SessionAppend[]): Promise<Set<string>> {
  const projection = new Projection();
  const events = appends.flatMap(({ sessionId, events }) =>
    events.map((event) => {
      projection.add(sessionId, event);
      return { session_id: sessionId, seq: event.seq, type: event.type, payload: encodeEvent(event) };
    }),
  );
  const sessions = appends.map(({ sessionId, epoch, afterSeq, events, release }) => ({
    id: sessionId,
    epoch,
    after_seq: afterSeq,
    last_seq: afterSeq + events.length,
    release: release !== undefined,
    wake_at: release?.wakeAt,
  }));
  const lists = [
    sessions,
    events,
    [...projection.turns.values()],
    projection.opened,
    projection.settled,
    projection.asked,
    projection.unanswered,
    projection.processes,
  ];
  const query = CompiledQuery.raw(
    STATEMENT,
    lists.map((list) => JSON.stringify(list)),
  );
  return new Set((await db.executeQuery<{ id: string }>(query)).rows.map((row) => row.id));
}
