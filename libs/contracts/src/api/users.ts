import { z } from 'zod';
import { Id, Name, Role, Time } from '../values.ts';
import { admins, PageQuery, pageOf, route, signedIn } from './route.ts';

export const User = z.object({ id: Id, name: z.string(), role: Role, createdAt: Time }).meta({ id: 'User' });
export type User = z.infer<typeof User>;

export const Token = z.object({ id: Id, userId: Id, name: z.string(), createdAt: Time }).meta({ id: 'Token' });
export type Token = z.infer<typeof Token>;

export const userRoutes = {
  getMe: route({
    method: 'GET',
    path: '/v1/me',
    summary: 'The user whom the token belongs to',
    access: signedIn,
    status: 200,
    response: User,
  }),
  createUser: route({
    method: 'POST',
    path: '/v1/users',
    summary: 'Add a user',
    access: admins,
    status: 201,
    creates: true,
    body: z.strictObject({ name: Name, role: Role }),
    response: User,
  }),
  listUsers: route({
    method: 'GET',
    path: '/v1/users',
    summary: 'List the users',
    access: signedIn,
    status: 200,
    query: PageQuery,
    response: pageOf(User),
  }),
  createToken: route({
    method: 'POST',
    path: '/v1/users/{id}/tokens',
    summary: 'Make a token. Only its hash is kept, so it is shown this once.',
    access: { kind: 'self' },
    status: 201,
    creates: true,
    body: z.strictObject({ name: Name }),
    response: Token.extend({ token: z.string() }),
  }),
  listTokens: route({
    method: 'GET',
    path: '/v1/users/{id}/tokens',
    summary: "List a user's tokens",
    access: { kind: 'self' },
    status: 200,
    query: PageQuery,
    response: pageOf(Token),
  }),
  deleteToken: route({
    method: 'DELETE',
    path: '/v1/users/{id}/tokens/{tokenId}',
    summary: 'Revoke a token',
    access: { kind: 'self' },
    status: 204,
  }),
};
