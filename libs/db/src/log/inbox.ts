import {
  askersOf,
  type DraftOf,
  EVENT_VERSION,
  type EventDraft,
  encodeEvent,
  type FeatureEvents,
  type LoggedEvent,
  Refusal,
  type Turn,
} from '@muster/contracts';
import { type RawBuilder, sql } from 'kysely';
import { atomically, type Db } from '../database.ts';
import { asJsonRow, prepared, type Value } from '../prepared.ts';
import { TURN_STATUS } from '../sessions/turn-status.ts';

/** What others than a session's worker append: these events of the core, and any of a feature. */
export type Input =
  | DraftOf<
      | 'turn.queued'
      | 'turn.steered'
      | 'turn.cancel_requested'
      | 'turn.mode_changed'
      | 'turn.finished'
      | 'notice'
      | 'approval.decided'
      | 'process.ended'
      | 'changes.restored'
      | 'tool.resolved'
    >
  | Exclude<EventDraft, { type: FeatureEvents['core']['type'] }>;

export interface Appended {
  event: LoggedEvent;
  /** The worker that had the session then, if any. */
  owner: string | null;
}

export type OpenTurn = Pick<Turn, 'id' | 'userId' | 'status' | 'intent'> & {
  cancelRequested: boolean;
  isInterrupt: boolean;
  isHeld: boolean;
};

/** Holds off the session's other writers until the transaction ends, and gives its open turns in running order. */
export async function lockOpenTurns(tx: Db, sessionId: string): Promise<OpenTurn[]> {
  await tx.selectFrom('sessions').select('id').where('id', '=', sessionId).forNoKeyUpdate().execute();
  return tx
    .selectFrom('turns')
    .select([
      'id',
      'userId',
      TURN_STATUS.as('status'),
      'intent',
      'cancelRequested',
      sql<boolean>`position < 0`.as('isInterrupt'),
      sql<boolean>`status = 'held'`.as('isHeld'),
    ])
    .where('sessionId', '=', sessionId)
    .where('endSeq', 'is', null)
    .orderBy(sql`status = 'held'`)
    .orderBy(sql`status = 'queued'`)
    .orderBy('position')
    .execute();
}

const TITLE_CHARS = 120;

/** The first line that shows anything, in a form that Postgres can store. */
function titleOf(text: string): string | null {
  const line =
    /[^\s\p{C}].{0,1000}/u
      .exec(text)?.[0]
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim() ?? '';
  const characters = [...line.toWellFormed()];
  return (
    (characters.length > TITLE_CHARS ? `${characters.slice(0, TITLE_CHARS - 1).join('')}…` : characters.join('')) ||
    null
  );
}

type Queued = Extract<Input, { type: 'turn.queued' }>;
type Text = string | Value<string>;

/** How an input changes the table of turns. `s` is the session, with the input's seq as `last_seq`. */
function turnChange(input: Exclude<Input, Queued>, at: string): RawBuilder<unknown> {
  switch (input.type) {
    case 'turn.cancel_requested':
      return sql`update turns set cancel_requested = true where id = ${input.turnId}`;
    case 'turn.finished':
      return sql`update turns set status = ${input.status}, end_seq = s.last_seq from s where turns.id = ${input.turnId}`;
    case 'approval.decided':
      return sql`update turns set status = 'running' where id = ${input.turnId}`;
    case 'turn.steered':
      return sql`update turns set intent = ${JSON.stringify(input.intent)} where id = ${input.turnId}`;
    case 'tool.resolved':
      return sql`update tool_calls set finding = ${input.finding}, found_by = ${input.userId}, found_at = ${at} where id = ${input.callId}`;
    default:
      return sql`select`;
  }
}

const appending = (
  { sessionId, type, payload }: Record<'sessionId' | 'type' | 'payload', Text>,
  changes: { turn: RawBuilder<unknown>; session?: RawBuilder<unknown> },
): RawBuilder<{ lastSeq: number; owner: string | null }> => sql`
  with s as (
    update sessions set last_seq = last_seq + 1, wake_at = least(wake_at, now()) ${changes.session ?? sql``}
    where id = ${sessionId} returning id, last_seq, owner
  ), event as (
    insert into events (session_id, seq, version, type, payload)
    select id, last_seq, ${sql.lit(EVENT_VERSION)}, ${type}, ${payload} from s
  ), turn as (${changes.turn})
  select last_seq, owner from s`;

/** A new turn brings its session to the top of the list, and the first one names it. */
const appendTurn = prepared(
  (_, sessionId: Value<string>, payload: Value<string>, title: Value<string | null>, turn: Value<string>) =>
    appending(
      { sessionId, type: sql.lit('turn.queued'), payload },
      {
        session: sql`, title = coalesce(title, ${title}), last_turn = (${turn}::json->>'id')::uuid, active_at = now(), archived = false`,
        turn: sql`
          insert into turns (id, session_id, user_id, schedule_id, asked_by, status, intent, position, created_at)
          select t.id, s.id, t.user_id, t.schedule_id, t.asked_by, 'queued', t.intent, s.last_seq * t.position, t.created_at
          from s, json_populate_record(null::turns, ${turn}) t`,
      },
    ),
);

/** Its position is only a sign here: an interrupt goes ahead of the others. */
function turnRow(queued: Queued, at: string): string {
  const { turnId, userId, run, intent, whenBusy } = queued;
  return asJsonRow({
    id: turnId,
    userId,
    scheduleId: run?.scheduleId,
    askedBy: askersOf(queued),
    intent,
    position: whenBusy === 'interrupt' ? -1 : 1,
    createdAt: at,
  });
}

/** Appends a person's input and makes the session runnable, in one statement. */
export async function appendInput(db: Db, sessionId: string, input: Input): Promise<Appended> {
  const at = new Date().toISOString();
  const payload = encodeEvent({ ...input, at });
  const [session] =
    input.type === 'turn.queued'
      ? await appendTurn(
          db,
          sessionId,
          payload,
          titleOf(input.compact ? '' : `${input.typed ?? input.text}\n${input.attachments?.[0]?.name ?? ''}`),
          turnRow(input, at),
        )
      : (await appending({ sessionId, type: input.type, payload }, { turn: turnChange(input, at) }).execute(db)).rows;
  if (!session) throw new Refusal('not_found', 'The session has been deleted.');
  return { event: { ...input, seq: session.lastSeq, at }, owner: session.owner };
}

/** Appends inputs that depend on what the session is doing, which cannot change until they are in. */
export function appendDecided(
  db: Db,
  sessionId: string,
  decide: (open: OpenTurn[], tx: Db) => Input[] | Promise<Input[]>,
): Promise<Appended[]> {
  return atomically(db, async (tx) => {
    const appended: Appended[] = [];
    for (const input of await decide(await lockOpenTurns(tx, sessionId), tx))
      appended.push(await appendInput(tx, sessionId, input));
    return appended;
  });
}

/** A turn that has not started has nothing for a worker to stop, so it ends here and now. */
export function toCancel(turn: OpenTurn | undefined, userId: string): Input[] {
  if (!turn || turn.cancelRequested) return [];
  if (turn.status === 'queued') return [{ type: 'turn.finished', turnId: turn.id, status: 'cancelled' }];
  return [{ type: 'turn.cancel_requested', turnId: turn.id, userId }];
}
