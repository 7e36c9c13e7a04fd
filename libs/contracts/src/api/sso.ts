import { z } from 'zod';
import { HttpUrl } from '../provider-config.ts';
import { line, Role } from '../values.ts';
import { admins, anyone, route } from './route.ts';

const Groups = z.array(line(500)).max(100).default([]);

const Domain = z
  .string()
  .trim()
  .toLowerCase()
  .max(253)
  .regex(/^([a-z0-9-]+\.)+[a-z0-9-]+$/, 'must be a domain such as example.com');

export const SsoConfig = z.object({
  name: line(60).meta({ description: 'What the button says: "Sign in with NAME"' }),
  issuer: HttpUrl,
  clientId: line(500),
  scopes: line(500).default('openid email profile'),
  groupsClaim: line(200).default('groups').meta({ description: 'Dots lead into an object: `realm_access.roles`' }),
  groups: z
    .strictObject({ admin: Groups, member: Groups, viewer: Groups })
    .prefault({})
    .meta({ description: 'A person gets the highest role that names one of their groups' }),
  otherwise: Role.exclude(['admin']).nullable().default(null).meta({ description: 'Null turns everyone else away' }),
  domains: z.array(Domain).max(100).default([]).meta({
    description:
      "If there are any, only people of these may sign in: by Google's `hd` claim, and elsewhere by their verified address",
  }),
  signInDays: z.int().min(2).max(365).default(30).meta({
    description: "How long after a person's last single sign-on their tokens, password and schedules still work",
  }),
});
export type SsoConfig = z.infer<typeof SsoConfig>;

export const Sso = z
  .object({
    config: SsoConfig.nullable(),
    hasClientSecret: z.boolean(),
    redirectUri: z.string().meta({ description: 'To be registered with the identity provider' }),
  })
  .meta({ id: 'Sso' });
export type Sso = z.infer<typeof Sso>;

export const ssoRoutes = {
  getSso: route({
    method: 'GET',
    path: '/v1/sso',
    summary: "Get the team's OpenID Connect settings",
    access: admins,
    status: 200,
    response: Sso,
  }),
  putSso: route({
    method: 'PUT',
    edits: ['config'],
    path: '/v1/sso',
    summary: 'Set them, if the issuer answers. The secret stays while issuer and clientId do; null takes it away.',
    access: admins,
    status: 200,
    body: z.strictObject({ ...SsoConfig.shape, clientSecret: line(2000).nullable().optional() }),
    response: Sso,
  }),
  deleteSso: route({
    method: 'DELETE',
    path: '/v1/sso',
    summary: 'Switch OpenID Connect off',
    access: admins,
    status: 204,
  }),
  startSso: route({
    method: 'GET',
    path: '/auth/sso',
    summary: 'Send a browser to the identity provider',
    access: anyone,
    status: 303,
    query: z.object({ next: z.string().max(1000).default('/').meta({ description: 'The page to come back to' }) }),
  }),
  finishSso: route({
    method: 'GET',
    path: '/auth/sso/callback',
    summary: 'Where the identity provider sends it back',
    access: anyone,
    status: 303,
  }),
};

/** Why a sign-in through the identity provider failed, as the sign-in page is told in `?problem=`. */
export const SsoProblem = z.enum([
  'off',
  'unreachable',
  'expired',
  'refused',
  'no_role',
  'wrong_domain',
  'removed',
  'rate_limited',
]);
export type SsoProblem = z.infer<typeof SsoProblem>;
