import { z } from 'zod';
import { Finding } from '../tool-values.ts';
import { CallId, Id, prose, Time } from '../values.ts';
import { members, pageOf, pageQuery, route, signedIn } from './route.ts';

export const UnknownCall = z
  .object({
    id: CallId,
    workspaceId: Id,
    sessionId: Id,
    turnId: Id,
    userId: Id,
    tool: z.string(),
    target: z.string().meta({ description: 'Its command, or its paths' }),
    startedAt: Time.nullable(),
    finding: Finding.nullable(),
    foundBy: Id.nullable(),
    foundAt: Time.nullable(),
  })
  .meta({ id: 'UnknownCall', description: 'A call that may have run wholly, partly or not at all' });
export type UnknownCall = z.infer<typeof UnknownCall>;

export const UnknownCallQuery = pageQuery(CallId).extend({
  sessionId: Id.optional(),
  open: z.stringbool().optional().meta({ description: 'Those without a finding' }),
  forMe: z.stringbool().optional().meta({
    description:
      "Those of the caller's turns, and in the workspaces that they manage, of service accounts' and removed people's",
  }),
});
export type UnknownCallQuery = z.infer<typeof UnknownCallQuery>;

export const unknownCallRoutes = {
  listUnknownCalls: route({
    method: 'GET',
    path: '/v1/unknown-calls',
    summary: 'List the calls whose outcome a crash has hidden, in the sessions that the caller may see, oldest first',
    access: signedIn,
    status: 200,
    query: UnknownCallQuery,
    response: pageOf(UnknownCall),
  }),
  resolveUnknownCall: route({
    method: 'POST',
    path: '/v1/unknown-calls/{callId}/finding',
    summary:
      'Record what really happened, for the model and the audit. A second finding changes nothing, and returns the first.',
    access: members,
    status: 200,
    audited: true,
    body: z.strictObject({ finding: Finding, note: prose(20_000).optional() }),
    response: UnknownCall,
  }),
};
