import { admins, PageQuery, pageOf, route, signedIn, Time, Toolchain } from '@muster/contracts';
import { z } from 'zod';
import { Interpreters, NewToolchain, SecretCommands, SecretValue } from './values.ts';

export const Secret = z.object({ name: z.string(), commands: SecretCommands, updatedAt: Time }).meta({ id: 'Secret' });
export type Secret = z.infer<typeof Secret>;

const BY_OWNERS = { access: { kind: 'workspace', right: 'manage' }, audited: true } as const;

export const environmentRoutes = {
  listToolchains: route({
    method: 'GET',
    path: '/v1/toolchains',
    summary: 'List the toolchains that workspaces can use, all on one page',
    access: signedIn,
    status: 200,
    query: PageQuery,
    response: pageOf(Toolchain),
  }),
  addToolchain: route({
    method: 'POST',
    path: '/v1/toolchains',
    summary:
      'Offer a folder of the host, or begin to install Python or Node. Asking again for the same changes nothing.',
    access: admins,
    status: 202,
    body: NewToolchain,
    response: Toolchain,
  }),
  deleteToolchain: route({
    method: 'DELETE',
    path: '/v1/toolchains/{toolchainName}',
    summary: 'Remove a toolchain that no workspace uses. A folder of the host stays as it is.',
    access: admins,
    status: 204,
  }),
  getInterpreters: route({
    method: 'GET',
    path: '/v1/workspaces/{id}/interpreters',
    summary: "Run the usual interpreters and compilers in the workspace's environment, for their versions",
    access: { kind: 'workspace', right: 'write' },
    status: 200,
    response: Interpreters,
  }),
  resetSetup: route({
    method: 'DELETE',
    path: '/v1/workspaces/{id}/setup',
    summary: "Forget the setup's results and the package caches, so that it runs anew",
    ...BY_OWNERS,
    status: 204,
  }),
  listSecrets: route({
    method: 'GET',
    path: '/v1/workspaces/{id}/secrets',
    summary: "List a workspace's secrets without their values, all on one page",
    access: { kind: 'workspace', right: 'read' },
    status: 200,
    query: PageQuery,
    response: pageOf(Secret),
  }),
  getSecret: route({
    method: 'GET',
    path: '/v1/workspaces/{id}/secrets/{secretName}',
    summary: 'Get a secret, without its value',
    access: { kind: 'workspace', right: 'read' },
    status: 200,
    response: Secret,
  }),
  putSecret: route({
    method: 'PUT',
    path: '/v1/workspaces/{id}/secrets/{secretName}',
    summary: 'Set a secret. It is stored encrypted, and never shown.',
    ...BY_OWNERS,
    status: 200,
    edits: ['commands', 'updatedAt'],
    body: z.strictObject({ value: SecretValue, commands: SecretCommands.default([]) }),
    response: Secret,
  }),
  deleteSecret: route({
    method: 'DELETE',
    path: '/v1/workspaces/{id}/secrets/{secretName}',
    summary: 'Remove a secret',
    ...BY_OWNERS,
    status: 204,
  }),
};
