import { z } from 'zod';
import { RoleName, RoleTerms } from '../roles.ts';
import { line, ModelName, prose } from '../values.ts';
import { admins, PageQuery, pageOf, route, signedIn } from './route.ts';

export const MAX_ROLES = 200;

const RoleFields = z.strictObject({
  description: z.literal('').or(line(300)),
  prompt: prose(20_000).meta({ description: 'It ends the system prompt. Say what the role must not do.' }),
  model: ModelName.nullable().meta({ description: "Null is the session's" }),
  tools: RoleTerms.shape.tools,
  mode: RoleTerms.shape.mode,
  reviews: z.boolean().meta({ description: 'In a pipeline, it may send the work back' }),
});
export type RoleFields = z.infer<typeof RoleFields>;

export const AgentRole = z
  .object({ name: z.string(), ...RoleFields.shape, origin: z.enum(['built_in', 'changed', 'team']) })
  .meta({ id: 'AgentRole' });
export type AgentRole = z.infer<typeof AgentRole>;

export const roleRoutes = {
  listRoles: route({
    method: 'GET',
    path: '/v1/roles',
    summary: 'List the roles that an agent can have, all on one page',
    access: signedIn,
    status: 200,
    query: PageQuery,
    response: pageOf(AgentRole),
  }),
  createRole: route({
    method: 'POST',
    path: '/v1/roles',
    summary: "Add a role of the team's own",
    access: admins,
    status: 201,
    creates: true,
    body: RoleFields.partial().extend({ name: RoleName, prompt: RoleFields.shape.prompt }),
    response: AgentRole,
  }),
  getRole: route({
    method: 'GET',
    path: '/v1/roles/{roleName}',
    summary: 'Get a role',
    access: signedIn,
    status: 200,
    response: AgentRole,
  }),
  updateRole: route({
    method: 'PATCH',
    path: '/v1/roles/{roleName}',
    summary: 'Change a role, also a built-in one. Turns already accepted keep it as it was.',
    access: admins,
    status: 200,
    body: RoleFields.partial(),
    response: AgentRole,
  }),
  deleteRole: route({
    method: 'DELETE',
    path: '/v1/roles/{roleName}',
    summary: "Remove a role of the team's own, or put a built-in one back as it was",
    access: admins,
    status: 204,
  }),
};
