import type { LoggedEvent } from '@muster/contracts';
import { type RawBuilder, sql } from 'kysely';
import type { Db } from './database.ts';
import { readStepUpTo } from './events.ts';
import { lockOpenTurns } from './inbox.ts';

/**
 * A strike is a worker that died with a session before that got any further. It dies with all of its sessions, so from
 * `probation` on they are tried one by one, and only a try that has begun is a strike.
 */
export const STRIKES = { probation: 2, out: 5 };

type Claimed = { sessionId: string; epoch: number };

export const struckIf = (condition: RawBuilder<unknown>): RawBuilder<unknown> =>
  sql`strikes + (${condition} and strikes < ${STRIKES.probation})::int`;

export async function setStrikes(db: Db, { sessionId, epoch }: Claimed, strikes: number): Promise<void> {
  await sql`update sessions set strikes = ${strikes} where id = ${sessionId} and epoch = ${epoch}`.execute(db);
}

/** The open turns, each with the events of its last step. It reads no more, since the log may be what kills. */
export async function openStepsOf(
  db: Db,
  sessionId: string,
): Promise<{ turns: { id: string; step: LoggedEvent[] }[]; lastSeq: number }> {
  const { lastSeq } = await db
    .selectFrom('sessions')
    .select('lastSeq')
    .where('id', '=', sessionId)
    .executeTakeFirstOrThrow();
  const open = await lockOpenTurns(db, sessionId);
  const events = open.some(({ status }) => status !== 'queued') ? await readStepUpTo(db, sessionId, lastSeq) : [];
  return { turns: open.map(({ id }) => ({ id, step: events.filter(({ turnId }) => turnId === id) })), lastSeq };
}
