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
const ACCEPTING = `
  with asked as (
    select * from json_to_recordset($1)
      as a(id uuid, epoch int, after_seq int, last_seq int, release boolean, wake_at timestamptz, got_on boolean)
  ), held as materialized (
    select a.* from asked a, lateral (
      select from sessions s
      where s.id = a.id and s.epoch = a.epoch and s.last_seq = a.after_seq and s.owner is not null
      for no key update skip locked) s
  ), accepted as (
    update sessions s set last_seq = h.last_seq,
      strikes = case when h.got_on then 0 else s.strikes end,
      owner = case when h.release then null else s.owner end,
      wake_at = case when h.release then h.wake_at else s.wake_at end
    from held h where s.id = h.id returning s.id, s.workspace_id
  )`;

export const isProgress = (event: LoggedEvent): boolean =>
  event.type === 'model.finished'
    ? event.finish !== 'unknown'
    : event.type === 'tool.finished' || event.type === 'turn.finished';

const IS_ACCEPTED = 'c.session_id in (select id from accepted)';
const SENDER = '(select user_id from turns where id = c.turn_id)';

/** Each takes the parameter that holds its rows `c`, as JSON. */
const WRITES = {
  events: (rows: string) => `
    insert into events (session_id, seq, version, type, payload)
    select c.session_id, c.seq, ${EVENT_VERSION}, c.type, c.payload
    from json_populate_recordset(null::events, ${rows}) c where ${IS_ACCEPTED}`,
  turns: (rows: string) => `
    update turns t set status = coalesce(c.status, t.status),
      answer_seq = coalesce(c.answer_seq, t.answer_seq), end_seq = c.end_seq
    from json_populate_recordset(null::turns, ${rows}) c where t.id = c.id and ${IS_ACCEPTED}`,
  opened: (rows: string) => `
    insert into model_calls (id, session_id, turn_id, user_id, workspace_id, provider, model, hold_usd, held, schedule_id, kind)
    select c.id, c.session_id, c.turn_id, t.user_id, a.workspace_id, c.provider, c.model, c.hold_usd, c.held,
      t.schedule_id, case when t.schedule_id is null then 'chat' else 'schedule' end
    from json_populate_recordset(null::model_calls, ${rows}) c join accepted a on a.id = c.session_id,
      lateral (select user_id, schedule_id from turns where id = c.turn_id offset 0) t`,
  settled: (rows: string) => `${settleStatement(rows)} and ${IS_ACCEPTED}`,
  asked: (rows: string) =>
    `insert into approvals select * from json_populate_recordset(null::approvals, ${rows}) c where ${IS_ACCEPTED}`,
  unanswered: (rows: string) => `
    update approvals a set status = c.status, decision_seq = c.decision_seq
    from json_populate_recordset(null::approvals, ${rows}) c where a.id = c.id and ${IS_ACCEPTED}`,
  processes: (rows: string) =>
    `insert into processes select * from json_populate_recordset(null::processes, ${rows}) c where ${IS_ACCEPTED}`,
  // A call that asked is judged again. Its row keeps the verdict that it was asked under, unless it is now refused.
  judged: (rows: string) => `
    insert into tool_calls as t (id, workspace_id, session_id, turn_id, user_id, tool, judged, effect, verdict, decision,
      decided_by, outcome, started_at, ended_at)
    select c.id, a.workspace_id, c.session_id, c.turn_id, ${SENDER}, c.tool, c.judged, c.effect, c.verdict, c.decision,
      c.decided_by, c.outcome, c.started_at, c.ended_at
    from json_populate_recordset(null::tool_calls, ${rows}) c join accepted a on a.id = c.session_id
    on conflict (id) do update set decision = excluded.decision, decided_by = excluded.decided_by,
      outcome = excluded.outcome, started_at = excluded.started_at, ended_at = excluded.ended_at,
      effect = case when excluded.effect = 'allow' then t.effect else excluded.effect end,
      verdict = case when excluded.effect = 'allow' then t.verdict else excluded.verdict end`,
  ended: (rows: string) => `
    update tool_calls t set outcome = c.outcome, ended_at = c.ended_at,
      decision = coalesce(c.decision, t.decision), decided_by = coalesce(c.decided_by, t.decided_by)
    from json_populate_recordset(null::tool_calls, ${rows}) c where t.id = c.id and ${IS_ACCEPTED}`,
};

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
    // To be handed on, due at once, is not to have got anywhere.
    got_on: (release && !(Date.parse(release.wakeAt ?? '') <= Date.now())) || events.some(isProgress),
  }));
  const { turns, toolCalls, opened, settled, asked, unanswered, processes } = projection;
  const { judged = [], ended = [] } = Object.groupBy(toolCalls.values(), (row) => (row.verdict ? 'judged' : 'ended'));
  const rows: Record<string, readonly object[]> = {
    events,
    turns: [...turns.values()],
    opened,
    settled,
    asked,
    unanswered,
    processes,
    judged,
    ended,
  };

  // Planning costs more than most writes do, so the statement has only those that it needs.
  const needed = Object.entries(WRITES).filter(([name]) => rows[name]?.length);
  const writes = needed.map(([name, write], index) => `, write_${name} as (${write(`$${index + 2}`)})`).join('');
  const parameters = [sessions, ...needed.map(([name]) => rows[name])].map((list) => JSON.stringify(list));
  const query = CompiledQuery.raw(`${ACCEPTING}${writes} select id from accepted`, parameters);
  return new Set((await db.executeQuery<{ id: string }>(query)).rows.map((row) => row.id));
}
