import {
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
import { TURN_STATUS } from '../sessions/turn-status.ts';
import { appendTurn, type LogEnd } from './append-turn.ts';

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

type Queued = Extract<Input, { type: 'turn.queued' }>;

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

async function appendOther(
  db: Db,
  sessionId: string,
  input: Exclude<Input, Queued>,
  at: string,
): Promise<LogEnd | undefined> {
  const { rows } = await sql<LogEnd>`
    with s as (
      update sessions set last_seq = last_seq + 1, wake_at = least(wake_at, now()) where id = ${sessionId} returning id, last_seq, owner
    ), event as (
      insert into events (session_id, seq, version, type, payload)
      select id, last_seq, ${sql.lit(EVENT_VERSION)}, ${input.type}, ${encodeEvent({ ...input, at })} from s
    ), turn as (${turnChange(input, at)})
    select id, last_seq, owner from s`.execute(db);
  return rows[0];
}

/** Appends a person's input and makes the session runnable, in one statement. */
export async function appendInput(db: Db, sessionId: string, input: Input): Promise<Appended> {
  const at = new Date().toISOString();
  const end = await (input.type === 'turn.queued'
    ? appendTurn(db, sessionId, input, at)
    : appendOther(db, sessionId, input, at));
  if (!end) throw new Refusal('not_found', 'The session has been deleted.');
  return { event: { ...input, seq: end.lastSeq, at }, owner: end.owner };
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
