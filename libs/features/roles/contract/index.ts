import { AgentRole, admins, PageQuery, pageOf, RoleFields, RoleName, route, signedIn } from '@muster/contracts';

export const MAX_ROLES = 200;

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
