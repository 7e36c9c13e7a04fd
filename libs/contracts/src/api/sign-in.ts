import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { Id, Name, Time } from '../values.ts';
import { admins, anyone, route, signedIn } from './route.ts';
import { NewToken, Token } from './tokens.ts';
import { Email, User } from './users.ts';

const TypedPassword = z.string().max(LIMITS.passwordChars.max);
export const NewPassword = TypedPassword.min(
  LIMITS.passwordChars.min,
  `must have at least ${LIMITS.passwordChars.min} characters`,
);

/** What follows the # of a link. */
export const LinkToken = z.string().trim().min(1).max(200);

export const Me = User.extend({
  token: Token.meta({ description: 'The one that this request came with' }),
  hasPassword: z.boolean(),
  usesSso: z.boolean(),
  ssoDueAt: Time.nullable().meta({
    description: 'Their tokens and password work until then, unless they use single sign-on again',
  }),
  mayResetPassword: z.boolean().meta({ description: 'A password can be set without the present one' }),
}).meta({ id: 'Me' });
export type Me = z.infer<typeof Me>;

export const Link = z.object({ id: Id, url: z.string(), expiresAt: Time }).meta({ id: 'Link' });
export type Link = z.infer<typeof Link>;

/** As people type it: in any case, with or without its dash. */
const DeviceCode = z
  .string()
  .max(40)
  .transform((code) => code.toUpperCase().replace(/[\s-]/g, ''))
  .pipe(z.string().regex(/^[A-Z]{8}$/, 'must be the eight letters that `muster login` shows'));

const open = { method: 'POST', access: anyone, status: 200 } as const;

/** Everything under /v1 needs a token or the cookie, so the ways to get one are under /auth. */
export const signInRoutes = {
  getSignInOptions: route({
    ...open,
    method: 'GET',
    path: '/auth/options',
    summary: 'How people sign in here',
    response: z.object({ sso: z.string().nullable().meta({ description: "The identity provider's name" }) }),
  }),
  signInWithPassword: route({
    ...open,
    path: '/auth/password',
    summary: 'Sign a browser in, which sets its cookie',
    body: z.strictObject({ email: Email, password: TypedPassword }),
    response: User,
  }),
  signInWithLink: route({
    ...open,
    path: '/auth/link',
    summary: 'Sign a browser in with a single-use link',
    body: z.strictObject({ token: LinkToken }),
    response: User,
  }),
  createSignInLink: route({
    method: 'POST',
    path: '/v1/users/{id}/sign-in-link',
    creates: true,
    summary: 'Make a link that signs a person in once, and lets them set a password. It replaces their earlier ones.',
    access: admins,
    everyScope: true,
    status: 200,
    response: Link,
  }),
  getMe: route({
    method: 'GET',
    path: '/v1/me',
    summary: 'The caller, and their token',
    access: signedIn,
    status: 200,
    response: Me,
  }),
  updateMe: route({
    method: 'PATCH',
    path: '/v1/me',
    summary: "Change the caller's name",
    access: signedIn,
    scope: 'account',
    status: 200,
    audited: true,
    body: z.strictObject({ name: Name }).partial(),
    response: User,
  }),
  setPassword: route({
    method: 'PUT',
    path: '/v1/me/password',
    summary: "Set the caller's password, and sign their other browsers out",
    access: signedIn,
    scope: 'account',
    status: 204,
    audited: true,
    body: z.strictObject({ password: NewPassword, currentPassword: TypedPassword.optional() }),
  }),
  signOut: route({
    method: 'POST',
    path: '/v1/me/sign-out',
    summary: 'Revoke the token or the cookie that this request comes with',
    access: signedIn,
    scope: 'read',
    status: 204,
    audited: true,
  }),

  startDeviceLogin: route({
    ...open,
    path: '/auth/device',
    summary: 'Begin `muster login`: get a code for a person to confirm in the console',
    body: z.strictObject({ name: Name }),
    response: z.object({ code: z.string(), secret: z.string(), url: z.string(), expiresAt: Time }),
  }),
  pollDeviceLogin: route({
    ...open,
    path: '/auth/device/token',
    summary: 'Collect the token, once. It is null until the person has confirmed.',
    body: z.strictObject({ secret: LinkToken }),
    response: z.object({ token: NewToken.nullable() }),
  }),
  getDeviceLogin: route({
    method: 'GET',
    path: '/v1/device-login',
    summary: 'See what asks to be signed in with a code',
    access: signedIn,
    scope: 'account',
    status: 200,
    query: z.object({ code: DeviceCode }),
    response: z.object({ name: z.string(), address: z.string(), createdAt: Time }),
  }),
  decideDeviceLogin: route({
    method: 'POST',
    path: '/v1/device-login',
    summary: 'From a browser: give that device a token of the caller, or turn it away',
    access: signedIn,
    scope: 'account',
    status: 204,
    audited: true,
    body: z.strictObject({ code: DeviceCode, decision: z.enum(['allow', 'deny']) }),
  }),
};
