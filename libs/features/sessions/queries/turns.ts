import { NO_SAVINGS, type Page, type PageRequest, type Turn } from '@muster/contracts';
import type { Db } from '@muster/db';
import { byId, decodeEvent, type EventRow, FIRST_ID, TURN_STATUS, toPage } from '@muster/db';
import { type RawBuilder, sql } from 'kysely';

type TurnRow = Omit<Turn, 'text' | 'error' | 'stopReason' | 'changes' | 'instructions' | 'context'> & {
  answer: EventRow | null;
  ending: EventRow | null;
};

/** A turn's row only points into the log, which alone holds its answer and its end. */
async function selectTurns(db: Db, rest: RawBuilder<unknown>): Promise<Turn[]> {
  const { rows } = await sql<TurnRow>`
    select id, session_id, user_id, ${TURN_STATUS} as status, intent, created_at,
      (select to_json(e) from events e where e.session_id = t.session_id and e.seq = t.answer_seq) as answer,
      (select to_json(e) from events e where e.session_id = t.session_id and e.seq = t.end_seq) as ending
    from turns t ${rest}`.execute(db);
  return rows.map(({ answer, ending, ...turn }) => {
    const said = answer && decodeEvent(answer);
    const end = ending && decodeEvent(ending);
    const finished = end?.type === 'turn.finished' ? end : undefined;
    return {
      ...turn,
      text: said?.type === 'model.finished' || said?.type === 'tool.finished' ? said.text : '',
      error: finished?.error ?? null,
      stopReason: finished?.stopReason ?? null,
      changes: finished?.changes ?? null,
      instructions: finished?.instructions ?? [],
      context: finished?.context ?? NO_SAVINGS,
    };
  });
}

export async function getTurn(db: Db, id: string): Promise<Turn> {
  const [turn] = await selectTurns(db, sql`where id = ${id}`);
  if (!turn) throw new Error(`Turn ${id} is gone.`);
  return turn;
}

export async function listTurns(
  db: Db,
  sessionId: string,
  { limit, cursor = FIRST_ID }: PageRequest,
): Promise<Page<Turn>> {
  const rest = sql`where session_id = ${sessionId} and id > ${cursor} order by id limit ${limit + 1}`;
  return toPage(await selectTurns(db, rest), limit, byId);
}

/** A session's turns but those that are held, those that have ended first and in the order in which they did. */
export const turnsInOrder = (db: Db, sessionId: string): Promise<Turn[]> =>
  selectTurns(db, sql`where session_id = ${sessionId} and status <> 'held' order by end_seq, id`);

export const turnExists = async (db: Db, id: string): Promise<boolean> =>
  (await db.selectFrom('turns').select('id').where('id', '=', id).execute()).length > 0;

/** By their ends and not their ids, since a retry passes the turns that are held. */
export async function isLastTurn(db: Db, { id, sessionId }: Turn): Promise<boolean> {
  const { rows } = await sql`
    select from turns where session_id = ${sessionId} and status not in ('cancelled', 'held')
      and (end_seq is null or end_seq > (select end_seq from turns where id = ${id})) limit 1`.execute(db);
  return !rows.length;
}
