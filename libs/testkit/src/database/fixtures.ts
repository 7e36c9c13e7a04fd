import { randomUUIDv7 } from 'node:crypto';
import {
  AS_THE_TEAM,
  type DraftOf,
  type EventDraft,
  isStored,
  NO_INTENT,
  type Role,
  type Session,
  stamp,
  type TurnStatus,
  UNTUNED,
  type User,
  type WorkspaceRole,
} from '@muster/api';
import {
  appendInput,
  type Claim,
  claimSession,
  createSession,
  createUser,
  createWorkspace,
  GroupCommit,
  heartbeat,
  type Lease,
  putMember,
} from '@muster/db';
import { tuningOf } from '@muster/models';
import { TestDatabase } from './test-database.ts';

type Queued = DraftOf<'turn.queued'>;

export interface ClaimedSession extends Claim {
  /** Appends as the claim's worker, at the end of the log as that worker knows it. False if it was refused. */
  append(drafts: EventDraft[], release?: { wakeAt: string | null }): Promise<boolean>;
}

/** Makes rows through the product's own queries, with usual values for what a test leaves out. */
export class Fixtures extends TestDatabase {
  addUser(role: Role = 'member'): Promise<User> {
    return createUser(this.db, { name: `a ${role}`, role, kind: 'person' });
  }

  /** Returns its id. */
  async addWorkspace(owner: User): Promise<string> {
    const id = randomUUIDv7();
    await createWorkspace(this.db, owner.id, {
      id,
      name: 'a workspace',
      source: { kind: 'empty' },
      trusted: false,
      sealedCredential: null,
      models: AS_THE_TEAM,
      settings: {},
    });
    return id;
  }

  async addMember(workspaceId: string, role: WorkspaceRole = 'member'): Promise<User> {
    const user = await this.addUser();
    await putMember(this.db, workspaceId, user.id, role);
    return user;
  }

  /** Unless they are given, its author and its workspace are new too. */
  async addSession(fields: Partial<Parameters<typeof createSession>[1]> = {}): Promise<Session> {
    const author = fields.userId ? await this.userOf(fields.userId) : await this.addUser();
    return createSession(this.db, {
      ...UNTUNED,
      model: null,
      mode: 'auto',
      maxSteps: 1,
      visibility: 'private',
      ...fields,
      userId: author.id,
      workspaceId: fields.workspaceId ?? (await this.addWorkspace(author)),
    });
  }

  userOf(id: string): Promise<User> {
    return this.db.selectFrom('users').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
  }

  turnInput(userId: string, fields: Partial<Queued> = {}): Queued {
    return {
      type: 'turn.queued',
      turnId: randomUUIDv7(),
      userId,
      text: 'x',
      whenBusy: 'queue',
      intent: NO_INTENT,
      model: 'p/m',
      fallbacks: [],
      tuning: tuningOf(UNTUNED, AS_THE_TEAM),
      priority: 'normal',
      tools: null,
      programs: false,
      mode: 'auto',
      maxSteps: 1,
      ...fields,
    };
  }

  /** Returns its id. */
  async queueTurn({ id, userId }: Pick<Session, 'id' | 'userId'>, fields?: Partial<Queued>): Promise<string> {
    return (await appendInput(this.db, id, this.turnInput(userId, fields))).event.turnId;
  }

  async endTurn(
    sessionId: string,
    turnId: string,
    status: Extract<TurnStatus, 'completed' | 'failed' | 'cancelled'> = 'completed',
  ): Promise<void> {
    await appendInput(this.db, sessionId, { type: 'turn.finished', turnId, status });
  }

  newLease(seconds = 3600): Lease {
    return { workerId: randomUUIDv7(), seconds };
  }

  /** Claims a session that has work to do, for a new worker. */
  async claim(sessionId: string): Promise<ClaimedSession> {
    const db = this.as('agent-worker');
    const lease = this.newLease();
    await heartbeat(db, lease);
    const [claim] = await claimSession(db, lease, sessionId);
    if (!claim) throw new Error('The session has no work to do, or has an owner.');
    let { lastSeq } = await db
      .selectFrom('sessions')
      .select('lastSeq')
      .where('id', '=', sessionId)
      .executeTakeFirstOrThrow();
    const commits = new GroupCommit(db);
    const append: ClaimedSession['append'] = async (drafts, release) => {
      const events = stamp(drafts, lastSeq, new Date().toISOString());
      const isAccepted = isStored(
        await commits.append({ sessionId, epoch: claim.epoch, afterSeq: lastSeq, events, release }),
      );
      if (isAccepted) lastSeq += events.length;
      return isAccepted;
    };
    return { ...claim, append };
  }

  /** A row of the ledger, ended and not rolled up. `columns` are named as in the table. Returns its id. */
  async addModelCall(columns: { user_id: string } & Record<string, unknown>): Promise<string> {
    const row = { id: randomUUIDv7(), provider: 'p', model: 'm', kind: 'chat', outcome: 'ok', ...columns };
    const values = Object.values(row);
    await this.query(
      `insert into model_calls (${Object.keys(row).join()}) values (${values.map((_, at) => `$${at + 1}`).join()})`,
      values,
    );
    return row.id;
  }
}
