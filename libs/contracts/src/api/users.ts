import { z } from 'zod';
import { Id, Name, Role, Time } from '../values.ts';
import { admins, PageQuery, pageOf, route, signedIn } from './route.ts';

export const Email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@<>,\p{C}]+@[^\s@<>,\p{C}]+$/u, 'must be an address such as ada@example.com');

const UserKind = z.enum(['person', 'service']);

export const User = z
  .object({
    id: Id,
    name: z.string(),
    role: Role,
    kind: UserKind.meta({ description: 'A service account has tokens, and no other way in' }),
    email: z.string().nullable(),
    removedAt: Time.nullable(),
    createdAt: Time,
  })
  .meta({ id: 'User' });
export type User = z.infer<typeof User>;

export const userRoutes = {
  createUser: route({
    method: 'POST',
    path: '/v1/users',
    summary: 'Add a person or a service account',
    access: admins,
    status: 201,
    creates: true,
    body: z.strictObject({ name: Name, role: Role, kind: UserKind.default('person'), email: Email.optional() }),
    response: User,
  }),
  listUsers: route({
    method: 'GET',
    path: '/v1/users',
    summary: 'List the users',
    access: signedIn,
    status: 200,
    query: PageQuery.extend({ withRemoved: z.stringbool().default(false) }),
    response: pageOf(User),
  }),
  getUser: route({
    method: 'GET',
    path: '/v1/users/{id}',
    summary: 'Get a user',
    access: signedIn,
    status: 200,
    response: User,
  }),
  updateUser: route({
    method: 'PATCH',
    path: '/v1/users/{id}',
    summary: "Change a user's name, role or email address. The last admin stays one.",
    access: admins,
    status: 200,
    body: z.strictObject({ name: Name, role: Role, email: Email.nullable() }).partial(),
    response: User,
  }),
  removeUser: route({
    method: 'DELETE',
    path: '/v1/users/{id}',
    summary: 'Remove a user with their tokens, password and memberships. Their name stays on what they did.',
    access: admins,
    status: 204,
  }),
  restoreUser: route({
    method: 'POST',
    path: '/v1/users/{id}/restore',
    summary: 'Let a removed user back in, without what the removal took',
    access: admins,
    status: 200,
    response: User,
  }),
};
