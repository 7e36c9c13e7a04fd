import { type AppendResult, EVENT_VERSION, encodeEvent, type LoggedEvent } from '@muster/contracts';
import { sql } from 'kysely';
import type { Db } from '../database.ts';
import { countingAgainstBudgets, openingChanges, settlementChanges } from '../ledger/budget-changes.ts';
import { prepared, type Value } from '../prepared.ts';
import { Projection, SETTLING } from './projection.ts';

export interface SessionAppend {
  sessionId: string;
  epoch: number;
  afterSeq: number;
  events: readonly LoggedEvent[];
  release?: { wakeAt: string | null } | undefined;
}

// A locked session is skipped, which its worker takes as a conflict: one session never holds up the others.
const LOCKING = `
  asked as (
    select * from json_to_recordset($1)
      as a(id uuid, epoch int, after_seq int, last_seq int, release boolean, wake_at timestamptz, made_progress boolean)
  ), held as materialized (
    select a.* from asked a, lateral (
      select from sessions s
      where s.id = a.id and s.epoch = a.epoch and s.last_seq = a.after_seq and s.owner is not null
      for no key update skip locked) s
  )`;

// Every write depends on `accepted`, so budgets are counted before any row changes.
const ACCEPTING = `
  accepted as (
    update sessions s set last_seq = h.last_seq,
      strikes = case when h.made_progress then 0 else s.strikes end,
      owner = case when h.release then null else s.owner end,
      wake_at = case when h.release then h.wake_at else s.wake_at end
    from held h where s.id = h.id and s.id = any(array(select id from held, counted where id <> all(refused)))
    returning s.id, s.workspace_id, s.ancestors[1] as root_id
  ), logged as (
    insert into events (session_id, seq, version, type, payload)
    select field[1]::uuid, field[2]::int, ${EVENT_VERSION}, field[3], field[4]
    from string_to_table($2, chr(10)) line, string_to_array(line, chr(9)) field
    where field[1]::uuid in (select id from accepted)
  )`;

export const isProgress = (event: LoggedEvent): boolean =>
  event.type === 'model.finished'
    ? event.finish !== 'unknown'
    : event.type === 'tool.finished' || event.type === 'turn.finished';

const SENDER = '(select user_id from turns where id = c.turn_id)';

/** The second condition has any plan go by the key, also one that was made while the table was small. */
const changing = (row: string, rows: string): string =>
  `from ${rows} c where ${row}.id = c.id and ${row}.id = any(array(select id from ${rows}))`;

/** Each names the table whose columns its rows have, and takes the name under which it finds those that were accepted. */
const WRITES: Record<string, [table: string, write: (rows: string) => string]> = {
  turns: [
    'turns',
    (rows) => `
      update turns t set status = coalesce(c.status, t.status),
        answer_seq = coalesce(c.answer_seq, t.answer_seq), end_seq = c.end_seq ${changing('t', rows)}`,
  ],
  opened: [
    'model_calls',
    (rows) => `
      insert into model_calls (id, session_id, turn_id, user_id, workspace_id, provider, model, hold_usd, held, schedule_id, kind, root_id, asked_by)
      select c.id, c.session_id, c.turn_id, t.user_id, a.workspace_id, c.provider, c.model, c.hold_usd, c.held,
        t.schedule_id, coalesce(c.kind, case when t.schedule_id is null then 'chat' else 'schedule' end), a.root_id, t.asked_by
      from ${rows} c join accepted a on a.id = c.session_id,
        lateral (select user_id, schedule_id, asked_by from turns where id = c.turn_id offset 0) t`,
  ],
  settled: ['model_calls', (rows) => `${SETTLING} ${changing('m', rows)} and m.outcome is null`],
  asked: ['approvals', (rows) => `insert into approvals select * from ${rows}`],
  unanswered: [
    'approvals',
    (rows) => `update approvals a set status = c.status, decision_seq = c.decision_seq ${changing('a', rows)}`,
  ],
  processes: ['processes', (rows) => `insert into processes select * from ${rows}`],
  // A call that asked is judged again. Its row keeps the verdict that it was asked under, unless it is now refused.
  judged: [
    'tool_calls',
    (rows) => `
      insert into tool_calls as t (id, workspace_id, session_id, turn_id, user_id, tool, judged, effect, verdict, decision,
        decided_by, outcome, started_at, ended_at)
      select c.id, a.workspace_id, c.session_id, c.turn_id, ${SENDER}, c.tool, c.judged, c.effect, c.verdict, c.decision,
        c.decided_by, c.outcome, c.started_at, c.ended_at
      from ${rows} c join accepted a on a.id = c.session_id
      on conflict (id) do update set decision = excluded.decision, decided_by = excluded.decided_by,
        outcome = excluded.outcome, started_at = excluded.started_at, ended_at = excluded.ended_at,
        effect = case when excluded.effect = 'allow' then t.effect else excluded.effect end,
        verdict = case when excluded.effect = 'allow' then t.verdict else excluded.verdict end`,
  ],
  ended: [
    'tool_calls',
    (rows) => `
      update tool_calls t set outcome = c.outcome, ended_at = c.ended_at,
        decision = coalesce(c.decision, t.decision), decided_by = coalesce(c.decided_by, t.decided_by) ${changing('t', rows)}`,
  ],
};

const BUDGET_CHANGES: Record<string, (rows: string) => string> = { opened: openingChanges, settled: settlementChanges };
const NOTHING_COUNTED = "select '{}'::uuid[] as budgeted, '{}'::uuid[] as refused";

type Statement = (db: Db, ...lists: string[]) => Promise<{ id: string; result: AppendResult }[]>;

const statements = new Map<string, Statement>();

/** Even a write of no rows opens its table and indexes, so a statement has only those that it needs. */
function statementWith(names: readonly string[]): Statement {
  const known = statements.get(names.join());
  if (known) return known;
  const writes = Object.entries(WRITES).filter(([name]) => names.includes(name));
  const changes = names.flatMap((name) => BUDGET_CHANGES[name]?.(`given_${name}`) ?? []);
  const parts = [
    LOCKING,
    ...writes.map(
      ([name, [table]], index) => `given_${name} as (
        select * from json_populate_recordset(null::${table}, $${index + 3}) where session_id = any(array(select id from held)))`,
    ),
    `counted as materialized (${changes.length ? countingAgainstBudgets(changes) : NOTHING_COUNTED})`,
    ACCEPTING,
    ...writes.map(
      ([
        name,
        [, write],
      ]) => `new_${name} as (select * from given_${name} where session_id in (select id from accepted)),
        write_${name} as (${write(`new_${name}`)})`,
    ),
  ];
  const statement = prepared((_, ..._lists: Value<string>[]) =>
    sql.raw<{ id: string; result: AppendResult }>(`with ${parts.join(', ')}
      select id, case when id = any(refused) then 'over-budget' when id = any(budgeted) then 'budgeted' else 'stored' end as result
      from held, counted`),
  );
  statements.set(names.join(), statement);
  return statement;
}

/**
 * Appends to many sessions in one statement, with the tables that follow the log, and takes the holds of their new model calls.
 * Each is conditional on its epoch and on the end of its log, so a worker that was paused can write nothing.
 */
export async function appendAll(db: Db, appends: readonly SessionAppend[]): Promise<AppendResult[]> {
  const projection = new Projection();
  const events = appends.flatMap(({ sessionId, events }) =>
    events.map((event) => {
      projection.add(sessionId, event);
      // JSON holds no tab or line end, so this way it need not be escaped a second time.
      return `${sessionId}\t${event.seq}\t${event.type}\t${encodeEvent(event)}`;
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
    made_progress: (release && !(Date.parse(release.wakeAt ?? '') <= Date.now())) || events.some(isProgress),
  }));
  const { turns, toolCalls, opened, settled, asked, unanswered, processes } = projection;
  const { judged = [], ended = [] } = Object.groupBy(toolCalls.values(), (row) => (row.verdict ? 'judged' : 'ended'));
  const rows: Record<string, readonly object[]> = {
    turns: [...turns.values()],
    opened,
    settled,
    asked,
    unanswered,
    processes,
    judged,
    ended,
  };

  const needed = Object.keys(WRITES).filter((name) => rows[name]?.length);
  const lists = [JSON.stringify(sessions), events.join('\n'), ...needed.map((name) => JSON.stringify(rows[name]))];
  const results = new Map((await statementWith(needed)(db, ...lists)).map(({ id, result }) => [id, result]));
  return appends.map(({ sessionId }) => results.get(sessionId) ?? 'conflict');
}
