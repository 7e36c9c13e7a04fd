import {
  AllowedHost,
  Id,
  MCP_LIMITS,
  McpTool,
  McpTransport,
  members,
  PageQuery,
  pageOf,
  recordOf,
  route,
  signedIn,
  Time,
} from '@muster/contracts';
import { z } from 'zod';
import { ImportProblem, Owner, OwnerChoice, ShadowedBy } from './owners.ts';

/** The console's page to which a server's sign-in returns. */
export const MCP_RETURN_PAGE = '/settings/mcp/return';

export const McpState = z.enum(['unused', 'ready', 'failing', 'needs_values', 'needs_sign_in', 'shadowed', 'off']);
export type McpState = z.infer<typeof McpState>;

export const McpServer = Owner.extend({
  id: Id,
  name: z.string(),
  transport: McpTransport,
  summary: z.string().meta({ description: 'Its command or host. The rest of its settings is never shown again.' }),
  state: McpState.meta({ description: 'For the caller, as of its last use' }),
  shadowedBy: ShadowedBy,
  enabled: z.boolean(),
  variables: z.array(z.string()).meta({ description: 'Those that its settings refer to' }),
  missing: z.array(z.string()).meta({ description: 'Those of them that need a value' }),
  allowedHosts: z.array(z.string()).meta({ description: "What a stdio server may reach, beside the workspace's" }),
  timeoutSeconds: z.int(),
  isSignedIn: z.boolean(),
  toolCount: z.int().nullable(),
  lastError: z.string().nullable().meta({ description: 'It stays after the server works again' }),
  lastErrorAt: Time.nullable(),
  warnings: z.array(z.string()),
  createdAt: Time,
}).meta({ id: 'McpServer' });
export type McpServer = z.infer<typeof McpServer>;

export const McpServerInFull = McpServer.extend({ tools: z.array(McpTool.omit({ stands: true })) });
export type McpServerInFull = z.infer<typeof McpServerInFull>;

const Variables = recordOf(
  z
    .string()
    .max(16_000)
    .refine((text) => text.isWellFormed() && !text.includes('\0'), 'must not hold NUL or broken characters'),
  100,
).meta({ description: 'Values for the variables that its settings refer to. They are stored encrypted.' });

const one = { path: '/v1/mcp-servers/{serverId}', access: members, status: 200 } as const;

export const mcpRoutes = {
  importMcpServers: route({
    method: 'POST',
    path: '/v1/mcp-servers/import',
    summary: "Add the MCP servers in another client's settings, replacing those of the same name. Nothing is started.",
    access: members,
    status: 200,
    audited: true,
    body: OwnerChoice.extend({
      config: z.string().max(MCP_LIMITS.configChars),
      variables: Variables.optional(),
      replace: z.boolean().optional().meta({
        description:
          'Whether other settings replace those of a server that has stored secrets or sign-ins. By default they do if they bring as many secrets, and nobody has signed in.',
      }),
    }),
    response: z.object({ imported: z.array(McpServer), problems: z.array(ImportProblem) }),
  }),
  listMcpServers: route({
    method: 'GET',
    path: '/v1/mcp-servers',
    summary: "List the MCP servers that the caller may see. A workspace's include the team's and the caller's own.",
    access: signedIn,
    status: 200,
    query: PageQuery.extend({ workspaceId: Id.optional() }),
    response: pageOf(McpServer),
  }),
  getMcpServer: route({
    ...one,
    method: 'GET',
    summary: 'Get an MCP server, with its tools',
    access: signedIn,
    response: McpServerInFull,
  }),
  updateMcpServer: route({
    ...one,
    method: 'PATCH',
    summary: 'Change an MCP server. Variables that are not named stay.',
    audited: true,
    body: z
      .strictObject({
        enabled: z.boolean(),
        variables: Variables,
        allowedHosts: z.array(AllowedHost).max(100),
        timeoutSeconds: z.int().min(1).max(MCP_LIMITS.longestCallSeconds),
      })
      .partial(),
    response: McpServer,
  }),
  deleteMcpServer: route({
    ...one,
    method: 'DELETE',
    summary: 'Remove an MCP server, and the sign-ins to it',
    status: 204,
    audited: true,
  }),
  checkMcpServer: route({
    ...one,
    method: 'POST',
    path: `${one.path}/check`,
    summary: 'Start an MCP server, and list its tools anew',
    audited: true,
    response: McpServerInFull,
  }),
  startMcpSignIn: route({
    ...one,
    method: 'POST',
    path: `${one.path}/sign-in`,
    summary: "Begin the caller's OAuth sign-in to an MCP server. It ends in the console.",
    scope: 'account',
    audited: true,
    response: z.object({ url: z.string() }),
  }),
  finishMcpSignIn: route({
    method: 'POST',
    path: '/v1/mcp-sign-ins',
    summary: 'End a sign-in that the caller began, with what the server sent back',
    access: members,
    status: 200,
    scope: 'account',
    audited: true,
    body: z.strictObject({
      state: z.string().max(200),
      code: z.string().max(10_000),
      iss: z.string().max(2000).optional().meta({ description: 'The issuer, if the server sent that back too' }),
    }),
    response: McpServer,
  }),
  endMcpSignIn: route({
    ...one,
    method: 'DELETE',
    path: `${one.path}/sign-in`,
    summary: "Forget the caller's tokens for an MCP server",
    status: 204,
    scope: 'account',
    audited: true,
  }),
};
