import { Readable } from 'node:stream';
import { announceInputs, type Bus } from '@muster/bus';
import {
  type EventsQuery,
  type LoggedEvent,
  type Page,
  Refusal,
  type ResponseOf,
  refuseArchived,
  Seq,
  type Session,
  type SessionSummary,
  type sessionRoutes,
  UNTUNED,
} from '@muster/contracts';
import {
  allRoles,
  atomically,
  choiceIn,
  createSession,
  type Db,
  lockRow,
  type Policies,
  readEvents,
  roleNamed,
  shareChildren,
  updateSession,
  viewSession,
} from '@muster/db';
import { ownName } from '@muster/features/models/queries';
import type { LostRights } from '@muster/features/people/gateway';
import type { CopyCleaner } from '@muster/features/workspaces/gateway';
import { deleteSession } from '@muster/features/workspaces/queries';
import type { Call, Download, Idempotency, Streams, WorkingCopies } from '@muster/gateway-kit';
import {
  admitStream,
  asDownload,
  asksForEventStream,
  check,
  maskScopeOf,
  ReaderFilter,
  requireWorkspace,
  unlessStale,
} from '@muster/gateway-kit';
import { z } from 'zod';
import { costWithChildren } from '../queries/child-costs.ts';
import { passModeOn } from '../queries/mode-change.ts';
import { findSessionSummary, listSessions } from '../queries/session-list.ts';
import { searchSessions } from '../queries/session-search.ts';
import { boundaryBefore, seqOfTurn } from '../queries/turn-boundary.ts';
import type { SessionHooks } from './hooks.ts';
import { exportSession } from './session-export.ts';

const ResumeHeader = z.object({ 'Last-Event-ID': Seq.optional() });

function refuseChild({ parentId }: Session, what: string): void {
  if (parentId) throw new Refusal('conflict', `A child session is ${what} only with its parent, ${parentId}.`);
}

/** The seq after which the events that are asked for begin. */
async function startOf(db: Db, { id, lastSeq }: Session, query: EventsQuery): Promise<number> {
  const { after, before = lastSeq + 1, last, fromTurn } = query;
  if (after !== undefined || (!last && !fromTurn)) return after ?? 0;
  const sentAt = fromTurn ? await seqOfTurn(db, id, fromTurn) : lastSeq;
  if (sentAt === undefined) throw new Refusal('not_found', 'fromTurn: the session has no such turn.');
  return boundaryBefore(db, id, last ? Math.min(sentAt, Math.min(before, lastSeq + 1) - last) : sentAt);
}

export class SessionsService {
  constructor(
    private readonly db: Db,
    private readonly cleaner: CopyCleaner,
    private readonly copies: WorkingCopies,
    private readonly policies: Policies,
    private readonly lostRights: LostRights,
    private readonly streams: Streams,
    private readonly idempotency: Idempotency,
    private readonly hooks: SessionHooks,
    private readonly bus: Bus,
  ) {}

  async create(call: Call<typeof sessionRoutes.createSession>): Promise<Session> {
    const { user, body } = call;
    const workspace = await requireWorkspace(this.db, user, body.workspaceId, 'write');
    refuseArchived(workspace);
    for (const hook of this.hooks.entries) await hook.checkNew?.(body, workspace);
    if (body.model && !body.agent)
      await ownName(this.db, this.policies.choice(workspace, call.team), 'model', body.model);
    if (body.role) roleNamed(await this.policies.cached(allRoles), body.role);
    if (body.ref) await this.copies.checkRef(workspace, body.ref);
    // Nobody could look into a service account's private session.
    const visibility = body.visibility ?? (user.kind === 'service' && !body.agent ? 'workspace' : 'private');
    const usual = { ...UNTUNED, model: null, mode: workspace.defaultMode, maxSteps: workspace.maxSteps };
    return this.idempotency.once(call, (db) => createSession(db, { ...usual, ...body, visibility, userId: user.id }));
  }

  list({ user, query: { q, ...query } }: Call<typeof sessionRoutes.listSessions>): Promise<Page<SessionSummary>> {
    if (!q) return listSessions(this.db, user, query);
    return searchSessions(this.db, user, { ...query, q }, async (id) => {
      const view = await viewSession(this.db, { kind: 'session', id }, user.id);
      if (!view) return undefined;
      const shown = await new ReaderFilter(this.policies, { user, view }).events();
      const masker = await this.policies.masker(maskScopeOf(view));
      return (event) => masker.maskKnown(shown(event));
    });
  }

  async children({
    user,
    params,
    query,
  }: Call<typeof sessionRoutes.listChildren>): Promise<ResponseOf<typeof sessionRoutes.listChildren>> {
    const { items, nextCursor } = await listSessions(this.db, user, {
      ...query,
      order: 'created',
      parentId: params.id,
    });
    const costed = items.map(async (child) => ({ ...child, costUsd: await costWithChildren(this.db, child.id) }));
    return { items: await Promise.all(costed), nextCursor };
  }

  async update(call: Call<typeof sessionRoutes.updateSession>): Promise<Session> {
    const { user, view, body } = call;
    for (const hook of this.hooks.entries) hook.checkChanges?.(view.session, body);
    if (body.model && !view.session.agent)
      await ownName(this.db, await choiceIn(this.db, view.workspaceModels), 'model', body.model);
    if (body.role) roleNamed(await this.policies.cached(allRoles), body.role);
    if (body.visibility) refuseChild(view.session, 'shared');
    const { sharePersonalMemory: _, ...changes } = body;
    const isShared = body.visibility === 'workspace' && view.session.visibility === 'private';
    const { session, told } = await atomically(this.db, async (tx) => {
      if (isShared) for (const hook of this.hooks.entries) await hook.beforeSharing?.(tx, view.session.id, body);
      const { id } = view.session;
      const current = () => lockRow(tx, 'sessions', id).then(() => findSessionSummary(tx, user, id));
      const updated = await unlessStale(tx, call, current, () => updateSession(tx, id, changes));
      if (body.visibility) await shareChildren(tx, updated);
      const { mode } = body;
      return { session: updated, told: mode ? await passModeOn(tx, view.session, { userId: user.id, mode }) : [] };
    });
    for (const [sessionId, appended] of told) announceInputs(this.bus, sessionId, appended);
    if (session.visibility !== view.session.visibility) await this.lostRights.afterChange(session.id, user.id);
    return session;
  }

  async export({ user, view, query: { format } }: Call<typeof sessionRoutes.exportSession>): Promise<Download> {
    const { session } = view;
    const masker = await this.policies.masker(maskScopeOf(view));
    const shown = await new ReaderFilter(this.policies, { user, view }).events();
    const name = `muster-${session.id.slice(-8)}.${format === 'markdown' ? 'md' : 'jsonl'}`;
    return asDownload(
      Readable.from(exportSession(this.db, session, format, masker, shown), { objectMode: false }),
      name,
    );
  }

  async delete({ view: { session } }: Call<typeof sessionRoutes.deleteSession>): Promise<undefined> {
    refuseChild(session, 'deleted');
    await deleteSession(this.db, session.id);
    this.streams.rightsLost(session.id);
    this.cleaner.startRemoving();
  }

  async events({
    user,
    token,
    team,
    view,
    query,
    request,
    reply,
  }: Call<typeof sessionRoutes.listEvents>): Promise<Page<LoggedEvent> | undefined> {
    const { session } = view;
    const shown = await new ReaderFilter(this.policies, { user, view }).events();
    if (asksForEventStream(request)) {
      if (query.before !== undefined) throw new Refusal('invalid_request', 'before: a stream has no end.');
      // A browser that reconnects repeats its first URL, so the header wins.
      const resumeAt = check(ResumeHeader, { 'Last-Event-ID': request.headers['last-event-id'] || undefined })[
        'Last-Event-ID'
      ];
      const afterSeq = Math.min(resumeAt ?? (await startOf(this.db, session, query)), session.lastSeq);
      admitStream(user, team, this.streams.countOf(user.id));
      this.streams.open(
        {
          sessionId: session.id,
          userId: user.id,
          tokenId: token.id,
          tokenExpiresAt: token.expiresAt,
          afterSeq,
          scope: maskScopeOf(view),
          shown,
        },
        session.lastSeq,
        reply.hijack().raw,
      );
      // The stream is the answer. Nest would try to send a second.
      return new Promise(() => {});
    }
    const after = query.cursor ?? (await startOf(this.db, session, query));
    const room = Math.max((query.before ?? Number.POSITIVE_INFINITY) - after - 1, 0);
    const page = await readEvents(this.db, session.id, after, Math.min(query.limit, room));
    const { events } = page;
    const more = page.more && events.length < room;
    const masker = await this.policies.masker(maskScopeOf(view));
    return { items: masker.maskKnown(events.map(shown)), nextCursor: more ? String(events.at(-1)?.seq) : null };
  }
}
