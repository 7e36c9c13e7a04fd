import { z } from 'zod';
import { Restored } from '../changes.ts';
import type { LoggedEvent } from '../events.ts';
import { EncodingName, FileText } from '../file-text.ts';
import { LIMITS } from '../limits.ts';
import { AgentName } from '../outside.ts';
import { ChecksState, PullState } from '../pull-requests.ts';
import { RoleName } from '../roles.ts';
import {
  FilePath,
  Id,
  line,
  MaxSteps,
  Mode,
  ModelName,
  Name,
  Time,
  TUNING_FIELDS,
  TuningFields,
  Usd,
} from '../values.ts';
import { members, PageQuery, pageOf, pageQuery, Right, route, signedIn } from './route.ts';
import { GitRef } from './workspaces.ts';

export const Visibility = z.enum(['private', 'workspace']);
export type Visibility = z.infer<typeof Visibility>;

/** How a fork's title begins. */
export const FORK_PREFIX = /^Fork (\d{1,6})(?:: |$)/;

export const Session = z
  .object({
    id: Id,
    workspaceId: Id,
    userId: Id,
    title: z.string().nullable().meta({ description: 'The first line that was sent, unless it was renamed' }),
    archived: z.boolean(),
    model: z.string().nullable().meta({
      description:
        "Null follows the workspace's default, then the team's. With `agent`, it is one of that agent's models.",
    }),
    ...TUNING_FIELDS,
    role: z.string().nullable().meta({ description: 'Null is the default, `coder`' }),
    agent: z.string().nullable().meta({ description: 'The outside agent that its turns are handed to' }),
    mode: Mode,
    maxSteps: z.int(),
    visibility: Visibility,
    ref: z
      .string()
      .nullable()
      .meta({ description: "Where its copy of a git workspace began. Null is the workspace's own." }),
    forkedFrom: Id.nullable().meta({ description: 'The turn that it was forked at' }),
    scheduleId: Id.nullable().meta({ description: 'The schedule whose run began it' }),
    parentId: Id.nullable().meta({ description: 'The session that it works for. It is shared and deleted with that.' }),
    lastSeq: z.int().meta({ description: 'The seq of the newest logged event' }),
    activeAt: Time.meta({ description: 'When its last turn was sent' }),
    createdAt: Time,
  })
  .meta({ id: 'Session' });
export type Session = z.infer<typeof Session>;

export const SessionSummary = Session.extend({
  status: z.enum(['idle', 'running', 'waiting']),
  hasFailed: z.boolean().meta({ description: 'Its last turn failed, and none has run since' }),
  pinned: z.boolean().meta({ description: 'By the caller' }),
  right: Right.meta({ description: "The caller's" }),
  pullRequest: z
    .object({ number: z.int(), state: PullState, checks: ChecksState })
    .optional()
    .meta({ description: 'The one that it last pushed to' }),
  excerpt: z.string().optional().meta({ description: 'In a search: the words around a match' }),
  match: z
    .object({
      turnId: Id,
      seq: z.int(),
      callId: z.string().optional().meta({ description: 'Of an answer or a command' }),
    })
    .optional()
    .meta({ description: 'In a search: the event that `excerpt` is from. Left out if only the title matches.' }),
}).meta({ id: 'SessionSummary' });
export type SessionSummary = z.infer<typeof SessionSummary>;

export const SessionQuery = PageQuery.extend({
  workspaceId: Id.optional(),
  q: line(LIMITS.searchChars).optional().meta({
    description: 'Each word or "quoted phrase" must be in the title, a message, a command or an attachment\'s name',
  }),
  archived: z.stringbool().optional(),
  pinned: z.stringbool().optional(),
  scheduled: z.stringbool().optional().meta({ description: "Those that schedules' runs began" }),
  order: z.enum(['created', 'active']).default('created'),
});
export type SessionQuery = z.infer<typeof SessionQuery>;

const NOT_A_SEQ = "must be an event's seq";
export const Seq = z.coerce
  .number(NOT_A_SEQ)
  .int(NOT_A_SEQ)
  .min(0, NOT_A_SEQ)
  .max(2 ** 31 - 1, NOT_A_SEQ);

/** With `last` or `fromTurn` the events begin where no earlier turn is open, so that each turn among them is whole. */
export const EventsQuery = pageQuery(Seq).extend({
  after: Seq.optional().meta({ description: 'It wins over `last` and `fromTurn`, and `cursor` over it' }),
  before: Seq.optional().meta({ description: 'The list ends before this seq. A stream takes none.' }),
  last: z.coerce
    .number()
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .optional()
    .meta({ description: 'Begin at the start of a turn, at least so many events before the end or `before`' }),
  fromTurn: Id.optional().meta({ description: 'Begin at this turn, or at an earlier one that was open by then' }),
});
export type EventsQuery = z.infer<typeof EventsQuery>;

export const SessionCost = z
  .object({
    costUsd: Usd.meta({ description: 'Of the priced calls' }),
    pricedCalls: z.int(),
    unpricedCalls: z.int(),
    estimated: z.boolean().meta({ description: 'Whether the cost of any call is an estimate' }),
  })
  .meta({ id: 'SessionCost' });
export type SessionCost = z.infer<typeof SessionCost>;

export const RunningChild = z
  .object({
    turnId: Id,
    parentTurnId: Id,
    costUsd: Usd.nullable().meta({ description: "So far, with its own children's. Null if a call had no price." }),
    waiting: z.boolean().meta({ description: 'It, or an agent under it, waits for a person' }),
  })
  .meta({ id: 'RunningChild' });
export type RunningChild = z.infer<typeof RunningChild>;

export const sessionRoutes = {
  createSession: route({
    method: 'POST',
    path: '/v1/sessions',
    summary: 'Open a session in a workspace that the caller may write to',
    access: members,
    status: 201,
    creates: true,
    body: z.strictObject({
      workspaceId: Id,
      ref: GitRef.optional(),
      model: ModelName.optional(),
      role: RoleName.optional(),
      agent: AgentName.optional(),
      ...TuningFields.partial().shape,
      mode: Mode.optional().meta({ description: "The workspace's default, which is `write` unless it was set" }),
      maxSteps: MaxSteps.optional().meta({ description: "The workspace's, which is 200 unless it was set" }),
      visibility: Visibility.optional().meta({
        description: "`private` by default, and a service account's `workspace`",
      }),
      title: Name.optional(),
    }),
    response: Session,
  }),
  forkSession: route({
    method: 'POST',
    path: '/v1/sessions/{id}/forks',
    summary: 'Open a private session with the conversation and the files as a turn left them',
    access: { kind: 'session', right: 'write' },
    status: 201,
    creates: true,
    body: z.strictObject({ turnId: Id.optional().meta({ description: 'The last turn by default' }) }),
    response: Session.extend({
      notRewound: Restored.shape.skipped.meta({
        description: 'Files that the fork lacks, since no copy of them was kept',
      }),
    }),
  }),
  listForks: route({
    method: 'GET',
    path: '/v1/sessions/{id}/forks',
    summary: "List a session's forks that the caller may see, newest first",
    access: { kind: 'session', right: 'read' },
    status: 200,
    query: PageQuery,
    response: pageOf(SessionSummary),
  }),
  listChildren: route({
    method: 'GET',
    path: '/v1/sessions/{id}/children',
    summary: "List a session's children, newest first",
    access: { kind: 'session', right: 'read' },
    status: 200,
    query: PageQuery,
    response: pageOf(
      SessionSummary.extend({
        costUsd: Usd.nullable().meta({ description: "With its own children's. Null if a call had no price." }),
      }),
    ),
  }),
  listRunningChildren: route({
    method: 'GET',
    path: '/v1/sessions/{id}/running-children',
    summary: 'List the turns that a session has given its children, and whose end is not yet in its log',
    access: { kind: 'session', right: 'read' },
    status: 200,
    response: z.object({ items: z.array(RunningChild) }),
  }),
  listSessions: route({
    method: 'GET',
    path: '/v1/sessions',
    summary: 'List or search the root sessions that the caller may see, newest first',
    access: signedIn,
    status: 200,
    query: SessionQuery,
    response: pageOf(SessionSummary),
  }),
  getSession: route({
    method: 'GET',
    path: '/v1/sessions/{id}',
    summary: 'Get a session',
    access: { kind: 'session', right: 'read' },
    status: 200,
    response: SessionSummary,
  }),
  updateSession: route({
    method: 'PATCH',
    path: '/v1/sessions/{id}',
    summary: "Change a session's settings. Turns already accepted keep theirs, except for the mode.",
    access: { kind: 'session', right: 'manage' },
    status: 200,
    body: z
      .strictObject({
        title: Name,
        archived: z.boolean(),
        model: ModelName.nullable(),
        role: RoleName.nullable(),
        ...TUNING_FIELDS,
        mode: Mode,
        maxSteps: MaxSteps,
        visibility: Visibility,
        sharePersonalMemory: z
          .boolean()
          .meta({ description: "Needed to share a session whose log holds entries of its author's personal memory" }),
      })
      .partial(),
    response: Session,
  }),
  pinSession: route({
    method: 'PUT',
    path: '/v1/sessions/{id}/pin',
    summary: 'Pin a session for the caller, or unpin it',
    access: { kind: 'session', right: 'read' },
    status: 204,
    body: z.strictObject({ pinned: z.boolean().default(true) }),
  }),
  exportSession: route({
    method: 'GET',
    path: '/v1/sessions/{id}/export',
    summary: 'Download the conversation to read, or the whole log with one event a line',
    access: { kind: 'session', right: 'read' },
    status: 200,
    raw: 'download',
    query: z.object({ format: z.enum(['markdown', 'jsonl']).default('markdown') }),
  }),
  deleteSession: route({
    method: 'DELETE',
    path: '/v1/sessions/{id}',
    summary: 'Delete a session that has no open turn, and the files that are its own. Its ledger rows stay.',
    access: { kind: 'session', right: 'manage' },
    status: 204,
    audited: true,
  }),
  listEvents: route({
    method: 'GET',
    path: '/v1/sessions/{id}/events',
    summary: 'List the logged events, or with `Accept: text/event-stream` follow the session live',
    access: { kind: 'session', right: 'read' },
    status: 200,
    raw: 'events',
    query: EventsQuery,
    // The list of all routes gives it the schema of every feature's events.
    response: pageOf(z.custom<LoggedEvent>()),
  }),
  getSessionCost: route({
    method: 'GET',
    path: '/v1/sessions/{id}/cost',
    summary: "Total the settled model calls of a session's turns, with those of their children",
    access: { kind: 'session', right: 'read' },
    status: 200,
    query: z.object({ before: Seq.optional().meta({ description: 'Only the turns that were sent before this seq' }) }),
    response: SessionCost,
  }),
  getFile: route({
    method: 'GET',
    path: '/v1/sessions/{id}/files/{path}',
    summary: 'Download a file of the working copy',
    access: { kind: 'session', right: 'read' },
    status: 200,
    raw: 'download',
  }),
  getFileText: route({
    method: 'GET',
    path: '/v1/sessions/{id}/text',
    summary: 'Get a file of the working copy as text, up to 1 MB, with the encoding that it was read in',
    access: { kind: 'session', right: 'read' },
    status: 200,
    query: z.object({ path: FilePath, encoding: EncodingName.optional() }),
    response: FileText,
  }),
  putFile: route({
    method: 'PUT',
    path: '/v1/sessions/{id}/files/{path}',
    summary: 'Write a file of the working copy, making its folders',
    access: { kind: 'session', right: 'write' },
    status: 204,
    raw: 'upload',
  }),
};
