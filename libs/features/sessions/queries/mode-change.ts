import { type DraftOf, type Mode, type Session, stricterMode } from '@muster/contracts';
import {
  type Appended,
  appendDecided,
  type Db,
  familyOf,
  type Input,
  originOf,
  toCancel,
  updateSession,
} from '@muster/db';
import { sql } from 'kysely';

/** Only its sender may raise a turn's rights, and only if those came from the session: not a run's, a peer's or a reading child's. */
const mayLoosen = (userId: string, { run, round, from, mode, ...turn }: DraftOf<'turn.queued'>): boolean =>
  turn.userId === userId && !run && !round && !from?.askedBy && !(from && mode === 'read_only');

/** Gives a session's new mode to its open turns and its children's. Returns what it appended, by session. */
export async function passModeOn(
  tx: Db,
  before: Session,
  { userId, mode }: { userId: string; mode: Mode },
): Promise<[string, Appended[]][]> {
  const sessionId = before.id;
  // An outside agent's sandbox is set up for a whole message, so only a stop takes its rights away.
  const mustStop = before.agent !== null && stricterMode(before.mode, mode) !== before.mode;
  const busy = await tx
    .selectFrom('sessions')
    .select(['id', 'mode'])
    .where(sql<boolean>`id in ${familyOf(sessionId)}`)
    .where(sql<boolean>`exists (select from turns where session_id = sessions.id and end_seq is null)`)
    .orderBy(sql`coalesce(cardinality(ancestors), 0)`)
    .orderBy('id')
    .execute();
  return Array.fromAsync(busy, async (session): Promise<[string, Appended[]]> => {
    const appended = await appendDecided(tx, session.id, (open) =>
      Array.fromAsync(open, async ({ id: turnId }): Promise<Input> => {
        const onlyIfStricter = !mayLoosen(userId, (await originOf(tx, turnId)).queued);
        return { type: 'turn.mode_changed', turnId, userId, mode, onlyIfStricter };
      }),
    );
    if (mustStop)
      appended.push(
        ...(await appendDecided(tx, session.id, (open) =>
          toCancel(
            open.find(({ status }) => status !== 'queued'),
            userId,
          ),
        )),
      );
    // A child's page shows its session's mode.
    const isCapped = appended.some(({ event }) => event.type === 'turn.mode_changed' && event.onlyIfStricter);
    if (session.id !== sessionId)
      await updateSession(tx, session.id, { mode: isCapped ? stricterMode(session.mode, mode) : mode });
    return [session.id, appended];
  });
}
