import { askersOf, type DraftOf, EVENT_VERSION, encodeEvent } from '@muster/contracts';
import { type RawBuilder, sql } from 'kysely';
import { batched } from '../batched.ts';
import type { Db } from '../database.ts';
import { asJsonRow, prepared, type Value } from '../prepared.ts';

type Queued = DraftOf<'turn.queued'>;

/** A session after an input. */
export interface LogEnd {
  id: string;
  lastSeq: number;
  owner: string | null;
}

interface NewTurn {
  id: string;
  payload: string;
  title: string | null;
  turn: string;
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

/** A new turn brings its session to the top of the list, and the first one names it. */
const appending = (lock: RawBuilder<unknown>) =>
  prepared(
    (_, turns: Value<string>) => sql<LogEnd>`
      with held as materialized (
        select a.id as session_id, a.payload, a.title, t.id, t.user_id, t.schedule_id, t.asked_by, t.intent, t.position, t.created_at
        from json_to_recordset(${turns}) as a(id uuid, payload text, title text, turn text),
          json_populate_record(null::turns, a.turn::json) t, lateral (select from sessions where id = a.id ${lock}) s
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
    const ends = await appendUnlocked(db, JSON.stringify(turns));
    return turns.map(({ id }) => ends.find((end) => end.id === id));
  },
});

/** Outside a transaction, new turns share a statement. One whose session is locked then waits on its own. */
export async function appendTurn(db: Db, id: string, queued: Queued, at: string): Promise<LogEnd | undefined> {
  const turn: NewTurn = {
    id,
    payload: encodeEvent({ ...queued, at }),
    title: titleOf(queued.compact ? '' : `${queued.typed ?? queued.text}\n${queued.attachments?.[0]?.name ?? ''}`),
    turn: turnRow(queued, at),
  };
  const shared = db.isTransaction ? undefined : await appendWithOthers(db, turn);
  return shared ?? (await appendWaiting(db, JSON.stringify([turn])))[0];
}
