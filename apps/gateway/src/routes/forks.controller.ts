import { randomUUIDv7 } from 'node:crypto';
import {
  EndStatus,
  type Page,
  Refusal,
  type ResponseOf,
  type Routes,
  routes,
  runnerRpc,
  type SessionSummary,
  type Turn,
} from '@muster/contracts';
import {
  admitPersonalMemory,
  atomically,
  copyAttachments,
  createFork,
  Db,
  holdsPersonalMemory,
  listSessions,
  logUpTo,
  turnsInOrder,
} from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';
import { Idempotency } from '../http/idempotency.ts';
import { WorkingCopies } from './working-copies.ts';

const COPY_MS = 5 * 60_000;

type Fork = ResponseOf<Routes['forkSession']>;

/** The turn to fork at, and those that ran after it. */
function splitAt(turns: readonly Turn[], turnId: string | undefined): { turn: Turn; later: Turn[] } {
  const busy = turns.find(({ status }) => !EndStatus.safeParse(status).success);
  if (busy)
    throw new Refusal(
      'session_busy',
      `Turn ${busy.id} is ${busy.status}, and may change the files. Fork when it has ended.`,
    );
  const at = turnId ? turns.findIndex(({ id }) => id === turnId.toLowerCase()) : turns.length - 1;
  const turn = turns[at];
  if (!turn) throw new Refusal('invalid_request', `turnId: this session has no ${turnId ? 'such turn' : 'turn yet'}.`);
  return { turn, later: turns.slice(at + 1) };
}

@Controller()
export class ForksController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(WorkingCopies) private readonly copies: WorkingCopies,
    @Inject(Idempotency) private readonly idempotency: Idempotency,
  ) {}

  @Handle(routes.listForks)
  list({ user, view, query }: Call<Routes['listForks']>): Promise<Page<SessionSummary>> {
    return listSessions(this.db, user, { ...query, order: 'created', forksOf: view.session.id });
  }

  @Handle(routes.forkSession)
  create(call: Call<Routes['forkSession']>): Promise<Fork> {
    return this.idempotency.unlessDone(call, () => this.fork(call));
  }

  /** The files come first, so that a fork is never seen without them. */
  private async fork(call: Call<Routes['forkSession']>): Promise<Fork> {
    const {
      id: sessionId,
      agent: _agent,
      createdAt: _,
      activeAt: _activeAt,
      archived: _archived,
      ...settings
    } = call.view.session;
    const { turn, later: turns } = splitAt(await turnsInOrder(this.db, sessionId), call.body.turnId);
    const [forkId, turnId] = [randomUUIDv7(), turn.id];
    const later = turns.map(({ id, changes }) => ({ turnId: id, hasChanges: changes !== null }));
    const log = await logUpTo(this.db, sessionId, turnId);
    const endedAt = log.at(-1)?.at ?? turn.createdAt;
    const { skipped } = await this.copies.ask(
      call.view,
      runnerRpc.fork,
      (copy) => ({ copy, sessionId, turnId, forkId, endedAt, later }),
      COPY_MS,
    );
    const fields = {
      ...settings,
      id: forkId,
      userId: call.user.id,
      visibility: 'private',
      forkedFrom: turnId,
      scheduleId: null,
      parentId: null,
    } as const;
    return this.idempotency.once(call, (db) =>
      atomically(db, async (tx) => {
        const session = await createFork(tx, fields, log);
        await copyAttachments(tx, sessionId, forkId);
        if (await holdsPersonalMemory(tx, sessionId)) await admitPersonalMemory(tx, forkId);
        return { ...session, notRewound: skipped };
      }),
    );
  }
}
