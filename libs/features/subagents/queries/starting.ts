import { type ChildTurn, type DraftOf, Refusal, stricterMode, UNTUNED } from '@muster/contracts';
import { type Appended, appendInput, atomically, createSession, type Db } from '@muster/db';
import { copyAttachments } from '@muster/features/sessions/queries';
import { sql } from 'kysely';
import { AGENT_LIMITS } from '../contract/values.ts';

interface ChildOrder {
  parentId: string;
  parentTurnId: string;
  callId: string;
  childId: string;
  title: string;
  isStep: boolean;
  /** For a child that is new. */
  session: { copyId: string; role: string | null } | undefined;
  queued: DraftOf<'turn.queued'> & { ancestors: string[] };
}

const CHILD_TURN = ['sessionId as childId', 'turnId as childTurnId', 'title'] as const;

export const childTurnOf = (db: Db, callId: string): Promise<ChildTurn | undefined> =>
  db.selectFrom('childTurns').select(CHILD_TURN).where('callId', '=', callId).executeTakeFirst();

/** The last turn that a session has given each of the agents that its model started. */
export const lastTurnsOfAgents = (
  db: Db,
  parentId: string,
): Promise<(ChildTurn & { parentTurnId: string; reported: boolean })[]> =>
  db
    .selectFrom('childTurns')
    .distinctOn('sessionId')
    .select([...CHILD_TURN, 'parentTurnId', 'reported'])
    .where('sessionId', 'in', db.selectFrom('sessions').select('id').where('parentId', '=', parentId))
    .where('isStep', '=', false)
    .orderBy('sessionId')
    .orderBy('turnId', 'desc')
    .execute();

/** A flow has limits of its own. */
async function demandRoom(tx: Db, rootId: string, parentTurnId: string): Promise<void> {
  const { rows } = await sql<{ open: number; given: number }>`
    select (select count(*) from child_turns where root_id = ${rootId} and not reported and not is_step) as open,
      (select count(*) from child_turns where parent_turn_id = ${parentTurnId} and not is_step) as given`.execute(tx);
  if ((rows[0]?.given ?? 0) >= AGENT_LIMITS.perTurn)
    throw new Refusal(
      'rate_limited',
      `A turn may give agents ${AGENT_LIMITS.perTurn} tasks, and this one has. Do the rest yourself.`,
    );
  if ((rows[0]?.open ?? 0) >= AGENT_LIMITS.atOnce)
    throw new Refusal(
      'rate_limited',
      `${AGENT_LIMITS.atOnce} agents are at work, which is the limit. Wait for one first.`,
    );
}

/** The session, its turn and the way back are written together, and once for each call. */
export function startChildTurn(db: Db, order: ChildOrder): Promise<ChildTurn & { appended: Appended[] }> {
  const { parentId, parentTurnId, callId, childId, title, isStep, session, queued } = order;
  const { ancestors, turnId, model, maxSteps } = queued;
  const rootId = ancestors[0] ?? parentId;
  return atomically(db, async (tx) => {
    // Sharing the root takes the same lock, so no child is left with an older visibility.
    const root = await tx
      .selectFrom('sessions')
      .select('mode')
      .where('id', '=', rootId)
      .forNoKeyUpdate()
      .executeTakeFirstOrThrow();
    // So does a change of its mode, which may have come since this call began. A run has its schedule's mode.
    const mode = queued.run ? queued.mode : stricterMode(queued.mode, root.mode);
    const earlier = await childTurnOf(tx, callId);
    if (earlier) return { ...earlier, appended: [] };
    if (!isStep) await demandRoom(tx, rootId, parentTurnId);
    if (session) {
      const parent = await tx
        .selectFrom('sessions')
        .select(['workspaceId', 'userId', 'visibility', 'ref'])
        .where('id', '=', parentId)
        .executeTakeFirstOrThrow();
      await createSession(tx, {
        ...UNTUNED,
        ...parent,
        ...session,
        id: childId,
        parentId,
        ancestors,
        title,
        mode,
        model,
        maxSteps,
      });
      if (queued.attachments) await copyAttachments(tx, parentId, childId);
    }
    const appended = await appendInput(tx, childId, { ...queued, mode });
    await tx
      .insertInto('childTurns')
      .values({ turnId, sessionId: childId, parentId, parentTurnId, rootId, callId, title, isStep })
      .execute();
    return { childId, childTurnId: turnId, title, appended: [appended] };
  });
}
