import {
  type LoggedEvent,
  type Page,
  type ResponseOf,
  type RunningChild,
  type Session,
  type SessionCost,
  type SessionSummary,
  sessionRoutes,
} from '@muster/contracts';
import { Db } from '@muster/db';
import type { Call, Download } from '@muster/gateway-kit';
import { Handle, notFound } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { costOfTurnsBefore, listRunningChildren } from '../queries/child-costs.ts';
import { findSessionSummary, pinSession } from '../queries/session-list.ts';
import { SessionsService } from './sessions.service.ts';

@Controller()
export class SessionsController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(SessionsService) private readonly sessions: SessionsService,
  ) {}

  @Handle(sessionRoutes.createSession)
  create(call: Call<typeof sessionRoutes.createSession>): Promise<Session> {
    return this.sessions.create(call);
  }

  @Handle(sessionRoutes.listSessions)
  list(call: Call<typeof sessionRoutes.listSessions>): Promise<Page<SessionSummary>> {
    return this.sessions.list(call);
  }

  @Handle(sessionRoutes.listChildren)
  children(call: Call<typeof sessionRoutes.listChildren>): Promise<ResponseOf<typeof sessionRoutes.listChildren>> {
    return this.sessions.children(call);
  }

  @Handle(sessionRoutes.listRunningChildren)
  async runningChildren({
    params,
  }: Call<typeof sessionRoutes.listRunningChildren>): Promise<{ items: RunningChild[] }> {
    return { items: await listRunningChildren(this.db, params.id) };
  }

  @Handle(sessionRoutes.getSession)
  async get({ user, params }: Call<typeof sessionRoutes.getSession>): Promise<SessionSummary> {
    const summary = await findSessionSummary(this.db, user, params.id);
    if (!summary) throw notFound('session');
    return summary;
  }

  @Handle(sessionRoutes.updateSession)
  update(call: Call<typeof sessionRoutes.updateSession>): Promise<Session> {
    return this.sessions.update(call);
  }

  @Handle(sessionRoutes.pinSession)
  async pin({ user, params, body }: Call<typeof sessionRoutes.pinSession>): Promise<undefined> {
    await pinSession(this.db, { sessionId: params.id, userId: user.id }, body.pinned);
  }

  @Handle(sessionRoutes.exportSession)
  export(call: Call<typeof sessionRoutes.exportSession>): Promise<Download> {
    return this.sessions.export(call);
  }

  @Handle(sessionRoutes.deleteSession)
  delete(call: Call<typeof sessionRoutes.deleteSession>): Promise<undefined> {
    return this.sessions.delete(call);
  }

  @Handle(sessionRoutes.getSessionCost)
  cost({ view: { session }, query }: Call<typeof sessionRoutes.getSessionCost>): Promise<SessionCost> {
    return costOfTurnsBefore(this.db, session.id, query.before ?? session.lastSeq + 1);
  }

  @Handle(sessionRoutes.listEvents)
  events(call: Call<typeof sessionRoutes.listEvents>): Promise<Page<LoggedEvent> | undefined> {
    return this.sessions.events(call);
  }
}
