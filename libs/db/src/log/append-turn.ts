import { askersOf, type DraftOf, EVENT_VERSION, encodeEvent } from '@muster/contracts';
import { type RawBuilder, sql } from 'kysely';
import { batched } from '../batched.ts';
import { type Db, faultPoints } from '../database.ts';
import { asJsonRow, prepared, type Value } from '../prepared.ts';
import type { IdempotencyKey, Remembered } from '../requests/idempotency.ts';
import { turnsOf } from '../sessions/turn-counts.ts';

type Queued = DraftOf<'turn.queued'>;

/** A session after an input. */
export interface LogEnd {
  id: string;
  lastSeq: number;
  owner: string | null;
}

/** What must hold for a turn to be appended. */
export interface TurnConditions {
  /** The session has no open turn. */
  onlyIfIdle?: boolean | undefined;
  /** The sender has at most so many open turns with this one. */
  mostOpen?: number | undefined;
  /** The sender has sent at most so many in this minute with this one, which is counted. */
  perMinute?: number | undefined;
  /** This key is unused, and is stored with the turn. */
  keyed?: (IdempotencyKey & Remembered) | undefined;
}

interface NewTurn {
  id: string;
  payload: string;
  title: string | null;
  turn: string;
  conditions: string | undefined;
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

function conditionsRow(userId: string, { keyed, ...limits }: TurnConditions): string | undefined {
  if (!keyed && !Object.values(limits).some(Boolean)) return undefined;
  return asJsonRow({ ...limits, senderName: turnsOf(userId), keyed: keyed && asJsonRow(keyed) });
}

/** A new turn brings its session to the top of the list, and the first one names it. */
const appending = (lock: RawBuilder<unknown>) =>
  prepared(
    (_, turns: Value<string>) => sql<LogEnd>`
      with locked as materialized (
        select a.id as session_id, a.payload, a.title, a.conditions, count(*) over (partition by t.user_id) as together,
          t.id, t.user_id, t.schedule_id, t.asked_by, t.intent, t.position, t.created_at
        from json_to_recordset(${turns}) as a(id uuid, payload text, title text, turn text, conditions text),
          json_populate_record(null::turns, a.turn::json) t, lateral (select from sessions where id = a.id ${lock}) s
      ), held as materialized (
        select * from locked where conditions is null or (
          select admit_turn(session_id, user_id, sender_name, only_if_idle, most_open - together, per_minute,
            json_populate_record(null::idempotency_keys, keyed::json))
          from json_to_record(conditions::json) as c(sender_name text, only_if_idle boolean, most_open int, per_minute int, keyed text))
      ), changed as (
        update sessions s set last_seq = last_seq + 1, wake_at = least(wake_at, now()), title = coalesce(s.title, h.title),
          last_turn = h.id, active_at = now(), archived = false
        from held h where s.id = h.session_id and s.id = any(array(select session_id from held))
        returning h.*, s.last_seq, s.owner
      ), event as (
        insert into events (session_id, seq, version, type, payload)
        select session_id, last_seq, ${sql.lit(EVENT_VERSION)}, 'turn.queued', payload from changed
      ), turn as (
        insert into turns (id, session_id, user_id, schedule_id, asked_by, status, intent, position, created_at)
        select id, session_id, user_id, schedule_id, asked_by, 'queued', intent, last_seq * position, created_at from changed
      )
      select session_id as id, last_seq, owner from changed`,
  );

const appendWaiting = appending(sql`for no key update`);
const appendUnlocked = appending(sql`for no key update skip locked`);

const appendWithOthers = batched({
  keyOf: ({ id }: NewTurn) => id,
  async run(db, turns) {
    faultPoints.publish('before commit');
    const ends = await appendUnlocked(db, JSON.stringify(turns));
    faultPoints.publish('after commit');
    return turns.map(({ id }) => ends.find((end) => end.id === id));
  },
});

const newTurn = (id: string, queued: Queued, at: string, conditions: TurnConditions = {}): NewTurn => ({
  id,
  payload: encodeEvent({ ...queued, at }),
  title: titleOf(queued.compact ? '' : `${queued.typed ?? queued.text}\n${queued.attachments?.[0]?.name ?? ''}`),
  turn: turnRow(queued, at),
  conditions: conditionsRow(queued.userId, conditions),
});

/**
 * Appends a turn in a statement that it shares with others. Undefined means that nothing was appended, because a
 * condition may not hold or something was locked. Only a transaction can then say whether the turn is to be refused.
 */
export const offerTurn = (
  db: Db,
  sessionId: string,
  queued: Queued,
  at: string,
  conditions?: TurnConditions,
): Promise<LogEnd | undefined> => appendWithOthers(db, newTurn(sessionId, queued, at, conditions));

/** Outside a transaction, new turns share a statement. One whose session is locked then waits on its own. */
export async function appendTurn(db: Db, id: string, queued: Queued, at: string): Promise<LogEnd | undefined> {
  const shared = db.isTransaction ? undefined : await offerTurn(db, id, queued, at);
  return shared ?? (await appendWaiting(db, JSON.stringify([newTurn(id, queued, at)])))[0];
}
