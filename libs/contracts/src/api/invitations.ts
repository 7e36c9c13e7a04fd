import { z } from 'zod';
import { Id, Name, Role, Time } from '../values.ts';
import { admins, anyone, PageQuery, pageOf, route } from './route.ts';
import { LinkToken, NewPassword } from './sign-in.ts';
import { Email, User } from './users.ts';

export const Invitation = z
  .object({
    id: Id,
    email: z.string(),
    role: Role,
    workspaceIds: z.array(Id),
    createdBy: Id,
    createdAt: Time,
    expiresAt: Time,
  })
  .meta({ id: 'Invitation' });
export type Invitation = z.infer<typeof Invitation>;

export const invitationRoutes = {
  createInvitation: route({
    method: 'POST',
    path: '/v1/invitations',
    summary: 'Make a link that one person can join with, in place of any earlier one for them. Muster sends no mail.',
    access: admins,
    everyScope: true,
    status: 201,
    creates: true,
    body: z.strictObject({
      email: Email,
      role: Role.default('member'),
      workspaceIds: z.array(Id).max(100).default([]).meta({ description: 'They become a member of these' }),
      days: z.int().min(1).max(30).default(7),
    }),
    response: Invitation.extend({ url: z.string() }),
  }),
  listInvitations: route({
    method: 'GET',
    path: '/v1/invitations',
    summary: 'List the invitations that can still be used',
    access: admins,
    status: 200,
    query: PageQuery,
    response: pageOf(Invitation),
  }),
  deleteInvitation: route({
    method: 'DELETE',
    path: '/v1/invitations/{id}',
    summary: 'Revoke an invitation',
    access: admins,
    status: 204,
  }),
  readInvitation: route({
    method: 'POST',
    path: '/auth/invitation',
    summary: 'See whom an invitation is for, without using it',
    access: anyone,
    status: 200,
    body: z.strictObject({ token: LinkToken }),
    response: Invitation.pick({ email: true, role: true }),
  }),
  acceptInvitation: route({
    method: 'POST',
    path: '/auth/join',
    summary: 'Use an invitation, and sign this browser in',
    access: anyone,
    status: 200,
    body: z.strictObject({ token: LinkToken, name: Name, password: NewPassword }),
    response: User,
  }),
};
