import { z } from 'zod';
import { FilePath, Id, line, ModelName, Name, Time, TUNING_FIELDS, UNTUNED, WorkspaceRole } from '../values.ts';
import { WorkspaceSettings } from '../workspace-settings.ts';
import { members, PageQuery, pageOf, Right, route, signedIn } from './route.ts';
import { FallbackModels } from './settings.ts';

const notAnOption = (text: string): boolean => !text.startsWith('-');

export const GitUrl = line(2000)
  .refine(notAnOption, 'must not start with a dash')
  .refine((text) => {
    const url = URL.parse(text);
    return !(url?.password || (url?.username && url.protocol.startsWith('http')));
  }, 'must not hold a password or token, which the sandbox could read. Give that as gitCredential.');

export const GitRef = line(255).regex(/^[^-+\s:*?[\\~^][^\s:*?[\\~^]*$/, 'must be a branch, a tag or a commit');

const PrivateKey = z
  .string()
  .max(20_000)
  .transform((text) => `${text.replaceAll('\r', '').trim()}\n`)
  .pipe(
    z
      .string()
      .regex(
        /^-----BEGIN [A-Z ]*PRIVATE KEY-----\n/,
        'must be the text of a private key, which begins with -----BEGIN',
      ),
  );

const GitHubAppCredential = z.strictObject({
  appId: z
    .union([z.int().min(1).max(1e12), z.string().regex(/^[\w.]{1,100}$/)])
    .meta({ description: "A GitHub App's id, or its client id" }),
  privateKey: PrivateKey,
});
export type GitHubAppCredential = z.infer<typeof GitHubAppCredential>;

export const GitCredential = z
  .union(
    [
      z.strictObject({ token: line(4000), username: line(200).optional() }),
      z.strictObject({
        sshKey: PrivateKey,
        apiToken: line(4000).optional().meta({ description: 'For pull requests and LFS' }),
      }),
      GitHubAppCredential,
    ],
    'must be {token, username?}, {sshKey, apiToken?} or {appId, privateKey}, with the text of a private key',
  )
  .meta({
    description:
      'A token or a GitHub App for https, or a key without a passphrase for ssh. It is stored encrypted, and never shown.',
  });
export type GitCredential = z.infer<typeof GitCredential>;

export const Source = z
  .discriminatedUnion('kind', [
    z.strictObject({ kind: z.literal('empty') }),
    z.strictObject({
      kind: z.literal('git'),
      url: GitUrl,
      ref: GitRef.optional(),
    }),
    z.strictObject({
      kind: z.literal('folder'),
      path: FilePath.refine((path) => path.startsWith('/') && path.isWellFormed(), 'must be an absolute path'),
    }),
  ])
  .meta({ id: 'Source' });
export type Source = z.infer<typeof Source>;

const AllowedModel = line(400).regex(/^[^/]+\/.+$/, 'must be provider/model or provider/*');

/** What a workspace says about models. Null inherits from the team, or sets no limit. */
export const WorkspaceModels = z.object({
  defaultModel: ModelName.nullable(),
  summaryModel: ModelName.nullable(),
  fallbackModels: FallbackModels.nullable(),
  allowedModels: z.array(AllowedModel).min(1).max(200).nullable(),
  ...TUNING_FIELDS,
});
export type WorkspaceModels = z.infer<typeof WorkspaceModels>;

export const AS_THE_TEAM: WorkspaceModels = {
  defaultModel: null,
  summaryModel: null,
  fallbackModels: null,
  allowedModels: null,
  ...UNTUNED,
};

export const Workspace = z
  .object({
    id: Id,
    name: z.string(),
    source: Source,
    hasGitCredential: z.boolean(),
    ...WorkspaceModels.shape,
    ...WorkspaceSettings.shape,
    createdAt: Time,
  })
  .meta({ id: 'Workspace' });
export type Workspace = z.infer<typeof Workspace>;

export const WorkspaceSummary = Workspace.extend({ right: Right.meta({ description: "The caller's" }) }).meta({
  id: 'WorkspaceSummary',
});
export type WorkspaceSummary = z.infer<typeof WorkspaceSummary>;

export const Member = z.object({ userId: Id, name: z.string(), role: WorkspaceRole }).meta({ id: 'Member' });
export type Member = z.infer<typeof Member>;

export const workspaceRoutes = {
  createWorkspace: route({
    method: 'POST',
    path: '/v1/workspaces',
    summary: 'Make a workspace, owned by the caller. Only an admin may name a folder.',
    access: members,
    status: 201,
    creates: true,
    audited: true,
    body: z.strictObject({
      name: Name,
      source: Source.default({ kind: 'empty' }),
      gitCredential: GitCredential.optional(),
      ...WorkspaceModels.partial().shape,
      ...WorkspaceSettings.partial().shape,
    }),
    response: Workspace,
  }),
  listWorkspaces: route({
    method: 'GET',
    path: '/v1/workspaces',
    summary: 'List the workspaces that the caller may see',
    access: signedIn,
    status: 200,
    query: PageQuery,
    response: pageOf(WorkspaceSummary),
  }),
  getWorkspace: route({
    method: 'GET',
    path: '/v1/workspaces/{id}',
    summary: 'Get a workspace',
    access: { kind: 'workspace', right: 'read' },
    status: 200,
    response: WorkspaceSummary,
  }),
  updateWorkspace: route({
    method: 'PATCH',
    path: '/v1/workspaces/{id}',
    summary: "Change a workspace's name or its settings",
    access: { kind: 'workspace', right: 'manage' },
    audited: true,
    status: 200,
    body: z
      .strictObject({
        name: Name,
        gitCredential: GitCredential.nullable(),
        ...WorkspaceModels.shape,
        ...WorkspaceSettings.shape,
      })
      .partial(),
    response: Workspace,
  }),
  deleteWorkspace: route({
    method: 'DELETE',
    path: '/v1/workspaces/{id}',
    summary:
      "Delete a workspace with everyone's sessions in it, and stop what runs there. A host folder's files and the ledger stay.",
    access: { kind: 'workspace', right: 'manage' },
    audited: true,
    status: 204,
  }),
  allowHosts: route({
    method: 'POST',
    path: '/v1/workspaces/{id}/allowed-hosts',
    summary: "Add to a workspace's allowed hosts, and keep those that it has",
    access: { kind: 'workspace', right: 'manage' },
    audited: true,
    status: 200,
    body: z.strictObject({ hosts: WorkspaceSettings.shape.allowedHosts.min(1) }),
    response: Workspace,
  }),
  getWorkspaceModels: route({
    method: 'GET',
    path: '/v1/workspaces/{id}/models',
    summary: 'The models that the roles and fallbacks come to in a workspace, within its limit',
    access: { kind: 'workspace', right: 'read' },
    status: 200,
    response: z.object({
      default: z.string().nullable(),
      summary: z.string().nullable(),
      embedding: z.string().nullable(),
      fallbacks: z.array(z.string()),
    }),
  }),
  listMembers: route({
    method: 'GET',
    path: '/v1/workspaces/{id}/members',
    summary: "List a workspace's members",
    access: { kind: 'workspace', right: 'read' },
    status: 200,
    query: PageQuery,
    response: pageOf(Member),
  }),
  getMember: route({
    method: 'GET',
    path: '/v1/workspaces/{id}/members/{userId}',
    summary: 'Get a member',
    access: { kind: 'workspace', right: 'read' },
    status: 200,
    response: Member,
  }),
  putMember: route({
    method: 'PUT',
    path: '/v1/workspaces/{id}/members/{userId}',
    summary: 'Add a member, or change their role',
    access: { kind: 'workspace', right: 'manage' },
    audited: true,
    status: 200,
    body: z.strictObject({ role: WorkspaceRole.default('member') }),
    response: Member,
  }),
  deleteMember: route({
    method: 'DELETE',
    path: '/v1/workspaces/{id}/members/{userId}',
    summary: 'Remove a member',
    access: { kind: 'workspace', right: 'manage' },
    audited: true,
    status: 204,
  }),
  leaveWorkspace: route({
    method: 'DELETE',
    path: '/v1/workspaces/{id}/membership',
    summary: 'Leave a workspace. Its last owner first names another.',
    access: { kind: 'workspace', right: 'read' },
    audited: true,
    status: 204,
  }),
};
