import { randomUUIDv7 } from 'node:crypto';
import {
  EndStatus,
  type ForkPoint,
  Refusal,
  type ResponseOf,
  refuseArchived,
  runnerRpc,
  type sessionRoutes,
  type Turn,
} from '@muster/contracts';
import { atomically, type Db } from '@muster/db';
import type { Call, Idempotency, WorkingCopies } from '@muster/gateway-kit';
import { copyAttachments } from '../queries/attachments.ts';
import { familiesOf } from '../queries/families.ts';
import { createFork, logUpTo, titleForFork } from '../queries/forks.ts';
import { turnsInOrder } from '../queries/turns.ts';
import type { SessionHooks } from './hooks.ts';

const COPY_MS = 5 * 60_000;

export type Fork = ResponseOf<typeof sessionRoutes.forkSession>;

function turnToForkAt(turns: readonly Turn[], turnId: string | undefined): Turn {
  const busy = turns.find(({ status }) => !EndStatus.safeParse(status).success);
  if (busy)
    throw new Refusal(
      'session_busy',
      `Turn ${busy.id} is ${busy.status}, and may change the files. Fork when it has ended.`,
    );
  const turn = turnId ? turns.find(({ id }) => id === turnId.toLowerCase()) : turns.at(-1);
  if (!turn) throw new Refusal('invalid_request', `turnId: this session has no ${turnId ? 'such turn' : 'turn yet'}.`);
  return turn;
}

export class ForksService {
  constructor(
    private readonly db: Db,
    private readonly copies: WorkingCopies,
    private readonly idempotency: Idempotency,
    private readonly hooks: SessionHooks,
  ) {}

  create(call: Call<typeof sessionRoutes.forkSession>): Promise<Fork> {
    return this.idempotency.unlessDone(call, () => this.fork(call));
  }

  /** The files come first, so that a fork is never seen without them. */
  private async fork(call: Call<typeof sessionRoutes.forkSession>): Promise<Fork> {
    const {
      id: sessionId,
      agent,
      createdAt: _,
      activeAt: _activeAt,
      archived: _archived,
      ...settings
    } = call.view.session;
    refuseArchived(call.view.copy.settings);
    const turns = await turnsInOrder(this.db, sessionId);
    const turn = turnToForkAt(turns, call.body.turnId);
    const isAtTurn = call.body.turnId !== undefined;
    const forkId = randomUUIDv7();
    const log = await logUpTo(this.db, sessionId, turn.id, !isAtTurn);
    const { newIds } = log;
    const families = await familiesOf(this.db, turns);
    const point: ForkPoint = {
      isAtTurn,
      endedAt: log.endedAt ?? turn.createdAt,
      inherited: families.flatMap((family) => {
        const newTurnId = newIds.get(family.turnId);
        return newTurnId ? { ...family, newTurnId } : [];
      }),
      later: families.filter(({ turnId }) => !newIds.has(turnId)),
    };
    const { reply } = await this.copies.poll(
      call.view,
      runnerRpc.fork,
      (copy) => ({ copy, sessionId, forkId, point }),
      COPY_MS,
    );
    const fields = {
      ...settings,
      id: forkId,
      title: await titleForFork(this.db, call.view.session, call.user.id),
      // A fork is an ordinary session, which cannot use an outside agent's model.
      model: agent ? null : settings.model,
      userId: call.user.id,
      visibility: 'private',
      forkedFrom: turn.id,
      scheduleId: null,
      parentId: null,
    } as const;
    return this.idempotency.once(call, (db) =>
      atomically(db, async (tx) => {
        const session = await createFork(tx, fields, log);
        await copyAttachments(tx, sessionId, forkId);
        for (const hook of this.hooks.entries) await hook.forked?.(tx, sessionId, forkId);
        return { ...session, notRewound: reply.skipped };
      }),
    );
  }
}
