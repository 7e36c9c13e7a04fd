import { Bus, subjects } from '@muster/bus';
import { type LoggedEvent, type Page, type Routes, routes, Seq, type Session, UNTUNED } from '@muster/contracts';
import { choiceIn, createSession, Db, listSessions, readEvents, updateSession } from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import { z } from 'zod';
import { reachWorkspace } from '../http/access.ts';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';
import { Idempotency } from '../http/idempotency.ts';
import { check } from '../http/input.ts';
import { ownName } from '../models/naming.ts';
import { Streams } from '../streams/streams.ts';
import { WorkingCopies } from './working-copies.ts';

const ResumeHeader = z.object({ 'Last-Event-ID': Seq.optional() });

@Controller()
export class SessionsController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(WorkingCopies) private readonly copies: WorkingCopies,
    @Inject(Streams) private readonly streams: Streams,
    @Inject(Idempotency) private readonly idempotency: Idempotency,
  ) {}

  @Handle(routes.createSession)
  async create(call: Call<Routes['createSession']>): Promise<Session> {
    const { user, body } = call;
    const workspace = await reachWorkspace(this.db, user, body.workspaceId, 'write');
    if (body.model) await ownName(this.db, await choiceIn(this.db, workspace), 'model', body.model);
    if (body.ref) await this.copies.checkRef(workspace, body.ref);
    return this.idempotency.once(call, (db) =>
      createSession(db, { ...UNTUNED, model: null, mode: workspace.defaultMode, ...body, userId: user.id }),
    );
  }

  @Handle(routes.listSessions)
  list({ user, query }: Call<Routes['listSessions']>): Promise<Page<Session>> {
    return listSessions(this.db, user, query);
  }

  @Handle(routes.getSession)
  async get({ view }: Call<Routes['getSession']>): Promise<Session> {
    return view.session;
  }

  @Handle(routes.updateSession)
  async update({ view, body }: Call<Routes['updateSession']>): Promise<Session> {
    if (body.model) await ownName(this.db, await choiceIn(this.db, view.workspaceModels), 'model', body.model);
    const session = await updateSession(this.db, view.session.id, body);
    if (session.visibility !== view.session.visibility) this.bus.publish(subjects.rightsLost, session.id);
    return session;
  }

  @Handle(routes.listEvents)
  async events({
    user,
    view,
    query,
    request,
    reply,
  }: Call<Routes['listEvents']>): Promise<Page<LoggedEvent> | undefined> {
    const { session } = view;
    if (request.method === 'GET' && request.headers.accept?.includes('text/event-stream')) {
      // A browser that reconnects repeats its first URL, so the header wins.
      const resumeAt = check(ResumeHeader, { 'Last-Event-ID': request.headers['last-event-id'] || undefined })[
        'Last-Event-ID'
      ];
      const afterSeq = Math.min(resumeAt ?? query.after ?? 0, session.lastSeq);
      this.streams.open({ sessionId: session.id, userId: user.id, afterSeq }, reply.hijack().raw);
      return undefined;
    }
    const { events, more } = await readEvents(this.db, session.id, query.cursor ?? query.after ?? 0, query.limit);
    return { items: events, nextCursor: more ? String(events.at(-1)?.seq) : null };
  }
}
