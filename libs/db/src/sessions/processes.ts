import type { DraftOf, Session, TurnStatus } from '@muster/contracts';
import { sql } from 'kysely';
import type { Db } from '../database.ts';
import { decodeEvent, type EventRow } from '../log/events.ts';
import { type Appended, appendDecided, type Input, type OpenTurn } from '../log/inbox.ts';
import type { Schema } from '../schema.ts';
import { TURN_STATUS } from './turn-status.ts';

export type OpenProcess = Schema['processes'];

/** The turn that started a process, and its session's settings as they are now. */
export interface Origin extends Pick<Session, 'mode' | 'maxSteps'> {
  queued: DraftOf<'turn.queued'>;
  status: TurnStatus;
}

export const openProcesses = (db: Db): Promise<OpenProcess[]> => db.selectFrom('processes').selectAll().execute();

export async function originOf(tx: Db, turnId: string): Promise<Origin> {
  const { rows } = await sql<EventRow & Omit<Origin, 'queued'>>`
    select e.seq, e.version, e.payload, ${TURN_STATUS} as status, s.mode, s.max_steps
    from turns t join sessions s on s.id = t.session_id join events e on e.session_id = s.id and e.seq = abs(t.position)
    where t.id = ${turnId}`.execute(tx);
  const queued = rows[0] && decodeEvent(rows[0]);
  if (!rows[0] || queued?.type !== 'turn.queued') throw new Error(`Turn ${turnId} is gone.`);
  const { seq: _seq, at: _at, ...draft } = queued;
  return { queued: draft, status: rows[0].status, mode: rows[0].mode, maxSteps: rows[0].maxSteps };
}

/** Appends what follows from a process's end. Of several workers that notice it, only one does. */
export const endProcess = (
  db: Db,
  process: OpenProcess,
  decide: (origin: Origin, open: OpenTurn[]) => Input[],
): Promise<Appended[]> =>
  appendDecided(db, process.sessionId, async (open, tx) => {
    const { numDeletedRows } = await tx.deleteFrom('processes').where('callId', '=', process.callId).executeTakeFirst();
    return numDeletedRows ? decide(await originOf(tx, process.turnId), open) : [];
  });
