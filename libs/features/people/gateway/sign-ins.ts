import type { invitationRoutes, signInRoutes, ssoRoutes } from '@muster/contracts';
import { Refusal, Scope, type TokenKind, type User } from '@muster/contracts';
import { addAuditEntry, createToken, type Db } from '@muster/db';
import { addressOf, countSignIn, type Site } from '@muster/gateway-kit';
import type { FastifyReply, FastifyRequest } from 'fastify';

type BrowserKind = Exclude<TokenKind, 'token'>;

export const DAY_SECONDS = 86_400;

/** The identity provider is asked again each day, which is how a change of groups arrives. */
const DAYS: Record<BrowserKind, number> = { password: 30, link: 30, sso: 1 };

export const inDays = (days: number): string => new Date(Date.now() + days * DAY_SECONDS * 1000).toISOString();

function browserName({ headers }: FastifyRequest): string {
  const agent = headers['user-agent'] ?? '';
  const among = (names: string[]): string | undefined => names.find((name) => agent.includes(name));
  const browser = agent.includes('Edg') ? 'Edge' : among(['Firefox', 'Chrome', 'Safari']);
  return [browser ?? 'Browser', among(['Android', 'iPhone', 'iPad', 'Windows', 'Mac', 'Linux'])]
    .filter(Boolean)
    .join(' · ');
}

interface Attempt {
  action: keyof typeof signInRoutes | keyof typeof invitationRoutes | keyof typeof ssoRoutes;
  kind: BrowserKind;
  /** The email address that was typed. */
  account?: string;
}

/** What all the ways to sign a browser in share: the rate limit, the cookie and the audit. */
export class SignIns {
  constructor(
    private readonly db: Db,
    private readonly site: Site,
  ) {}

  /** `prove` returns who it is, or refuses. */
  async attempt(reply: FastifyReply, { action, kind, account }: Attempt, prove: () => Promise<User>): Promise<User> {
    const { request } = reply;
    const uncount = await countSignIn(this.db, request, account);
    const entry = { action, address: addressOf(request), userId: null, tokenId: null, target: null };
    const user = await prove().catch(async (error) => {
      if (error instanceof Refusal)
        await addAuditEntry(this.db, {
          ...entry,
          details: { email: account, reason: error.message },
          outcome: 'refused',
          refusal: error.code,
        });
      throw error;
    });
    const fields = {
      userId: user.id,
      name: browserName(request),
      kind,
      scopes: Scope.options,
      expiresAt: inDays(DAYS[kind]),
    };
    const { id: tokenId, token } = await createToken(this.db, fields);
    await addAuditEntry(this.db, { ...entry, userId: user.id, tokenId, details: { role: user.role }, outcome: 'ok' });
    await uncount();
    this.site.setCookie(reply, 'sign_in', token, DAYS[kind] * DAY_SECONDS);
    return user;
  }
}
