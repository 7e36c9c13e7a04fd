import { Id, line, PageQuery, pageOf, route, Time } from '@muster/contracts';
import { z } from 'zod';

export const LINK_CODE_MINUTES = 15;

export const LinkedAccount = z
  .object({
    id: Id,
    userId: Id,
    site: z.string().meta({ description: "The forge's address, or the Slack team" }),
    login: z.string().meta({ description: 'As it was when the account was linked' }),
    createdAt: Time,
  })
  .meta({ id: 'LinkedAccount', description: 'What this account asks of a trigger runs as the user' });
export type LinkedAccount = z.infer<typeof LinkedAccount>;

export const LinkCode = z.object({
  text: z.string().meta({ description: 'What to write after a mention of Muster, or to Muster in Slack' }),
  expiresAt: Time,
});
export type LinkCode = z.infer<typeof LinkCode>;

const access = { kind: 'self' } as const;

export const linkedAccountRoutes = {
  createLinkCode: route({
    method: 'POST',
    path: '/v1/users/{id}/link-code',
    creates: true,
    summary: "Make a code that links the account which sends it to Muster. It replaces the user's last code.",
    access,
    // Whoever holds the code can act as the user.
    everyScope: true,
    status: 200,
    audited: true,
    body: z.strictObject({
      login: line(100)
        .optional()
        .meta({ description: 'Needed for a forge, where others can read the code: only this login can use it' }),
    }),
    response: LinkCode,
  }),
  listLinkedAccounts: route({
    method: 'GET',
    path: '/v1/users/{id}/linked-accounts',
    summary: "List a user's accounts on forges and in Slack",
    access,
    status: 200,
    query: PageQuery,
    response: pageOf(LinkedAccount),
  }),
  unlinkAccount: route({
    method: 'DELETE',
    path: '/v1/users/{id}/linked-accounts/{accountId}',
    summary: 'Unlink an account, so that its mentions start nothing',
    access,
    scope: 'account',
    status: 204,
    audited: true,
  }),
};
