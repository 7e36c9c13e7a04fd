import { z } from 'zod';
import { Restored } from '../changes.ts';
import { LoggedEvent } from '../events.ts';
import { Id, MaxSteps, Mode, ModelName, Time, TUNING_FIELDS, TuningFields } from '../values.ts';
import { members, PageQuery, pageOf, pageQuery, route, signedIn } from './route.ts';
import { GitRef } from './workspaces.ts';

export const Visibility = z.enum(['private', 'workspace']);
export type Visibility = z.infer<typeof Visibility>;

export const Session = z
  .object({
    id: Id,
    workspaceId: Id,
    userId: Id,
    model: z.string().nullable().meta({ description: "Null follows the workspace's default, then the team's" }),
    ...TUNING_FIELDS,
    mode: Mode,
    maxSteps: z.int(),
    visibility: Visibility,
    ref: z
      .string()
      .nullable()
      .meta({ description: "Where its copy of a git workspace began. Null is the workspace's own." }),
    forkedFrom: Id.nullable().meta({ description: 'The turn that it was forked at' }),
    lastSeq: z.int().meta({ description: 'The seq of the newest logged event' }),
    createdAt: Time,
  })
  .meta({ id: 'Session' });
export type Session = z.infer<typeof Session>;

const NOT_A_SEQ = "must be an event's seq";
export const Seq = z.coerce
  .number(NOT_A_SEQ)
  .int(NOT_A_SEQ)
  .min(0, NOT_A_SEQ)
  .max(2 ** 31 - 1, NOT_A_SEQ);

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
      ...TuningFields.partial().shape,
      mode: Mode.optional().meta({ description: "The workspace's default, which is `write` unless it was set" }),
      maxSteps: MaxSteps.default(30),
      visibility: Visibility.default('private'),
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
      notRewound: Restored.shape.skipped.meta({ description: 'Files that are as later turns left them' }),
    }),
  }),
  listForks: route({
    method: 'GET',
    path: '/v1/sessions/{id}/forks',
    summary: "List a session's forks that the caller may see, newest first",
    access: { kind: 'session', right: 'read' },
    status: 200,
    query: PageQuery,
    response: pageOf(Session),
  }),
  listSessions: route({
    method: 'GET',
    path: '/v1/sessions',
    summary: 'List the sessions that the caller may see, newest first',
    access: signedIn,
    status: 200,
    query: PageQuery.extend({ workspaceId: Id.optional() }),
    response: pageOf(Session),
  }),
  getSession: route({
    method: 'GET',
    path: '/v1/sessions/{id}',
    summary: 'Get a session',
    access: { kind: 'session', right: 'read' },
    status: 200,
    response: Session,
  }),
  updateSession: route({
    method: 'PATCH',
    path: '/v1/sessions/{id}',
    summary: "Change a session's settings. Turns already accepted keep theirs.",
    access: { kind: 'session', right: 'manage' },
    status: 200,
    body: z
      .strictObject({
        model: ModelName.nullable(),
        ...TUNING_FIELDS,
        mode: Mode,
        maxSteps: MaxSteps,
        visibility: Visibility,
      })
      .partial(),
    response: Session,
  }),
  listEvents: route({
    method: 'GET',
    path: '/v1/sessions/{id}/events',
    summary: 'List the logged events, or with `Accept: text/event-stream` follow the session live',
    access: { kind: 'session', right: 'read' },
    status: 200,
    raw: 'events',
    query: pageQuery(Seq).extend({ after: Seq.optional() }),
    response: pageOf(LoggedEvent),
  }),
  getFile: route({
    method: 'GET',
    path: '/v1/sessions/{id}/files/{path}',
    summary: 'Download a file of the working copy',
    access: { kind: 'session', right: 'read' },
    status: 200,
    raw: 'download',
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
