import { lacksDomains, messageOf, Refusal, type Sso, type SsoProblem, ssoRoutes } from '@muster/contracts';
import { type Db, SEALED, type Sealer } from '@muster/db';
import type { Call, Site, Streams } from '@muster/gateway-kit';
import { countSignIn, RateLimited, unlessStale } from '@muster/gateway-kit';
import type { Logger } from '@muster/service-kit';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { findSso, lockSso, type StoredSso, saveSso } from '../../queries/sso.ts';
import type { SignIns } from '../sign-ins.ts';
import { admit, SsoRefusal } from './admit.ts';
import { Checks, IdentityProvider, whyFailed } from './identity-provider.ts';

const LOGIN_SECONDS = 10 * 60;
const SECRET = SEALED.ssoSecret.contextOf();
const LOGIN_CONTEXT = 'sso trip';

/** It travels in a sealed cookie, so the gateway keeps nothing and any replica can finish it. */
const LoginState = z.object({ checks: Checks, next: z.string(), until: z.number() });

/** Only one of the console's own pages. */
const ownPage = (next: string): string => (/^\/(?!\/)[\w/?&=%.-]*$/.test(next) ? next : '/');

export class SsoService {
  constructor(
    private readonly db: Db,
    private readonly site: Site,
    private readonly sealer: Sealer,
    private readonly signIns: SignIns,
    private readonly streams: Streams,
    private readonly logger: Logger,
  ) {}

  async get({ request }: Call<typeof ssoRoutes.getSso>): Promise<Sso> {
    return this.view(request, await findSso(this.db));
  }

  async put(call: Call<typeof ssoRoutes.putSso>): Promise<Sso> {
    const { body, request } = call;
    const { clientSecret, ...config } = body;
    if (lacksDomains(config))
      throw new Refusal(
        'invalid_request',
        `domains: anyone can have an account at this issuer, and would become a ${config.otherwise}. List your organisation's domains, or turn everyone else away.`,
      );
    const old = await findSso(this.db);
    const keeps = clientSecret === undefined && old?.sealedSecret;
    if (keeps && (old.config.issuer !== config.issuer || old.config.clientId !== config.clientId))
      throw new Refusal('invalid_request', 'clientSecret: a new issuer or clientId needs it again.');
    const sso = { config, sealedSecret: keeps || (clientSecret ? this.sealer.seal(clientSecret, SECRET) : null) };
    await this.discover(sso);
    const current = async (tx: Db) => this.view(request, await lockSso(tx));
    await unlessStale(this.db, call, current, (db) => saveSso(db, sso));
    return this.view(request, sso);
  }

  start({ query, request, reply }: Call<typeof ssoRoutes.startSso>): Promise<undefined> {
    return this.redirect(reply, async () => {
      const uncount = await countSignIn(this.db, request);
      const { url, checks } = await (await this.connect()).provider.begin(this.redirectUri(request));
      await uncount();
      const state = { checks, next: ownPage(query.next), until: Date.now() + LOGIN_SECONDS * 1000 };
      this.site.setCookie(
        reply,
        'sso',
        this.sealer.seal(JSON.stringify(state), LOGIN_CONTEXT).toString('base64url'),
        LOGIN_SECONDS,
      );
      return url;
    });
  }

  finish({ request, reply }: Call<typeof ssoRoutes.finishSso>): Promise<undefined> {
    return this.redirect(reply, async () => {
      const { checks, next } = this.loginStateOf(request);
      this.site.setCookie(reply, 'sso', '', 0);
      await this.signIns.attempt(reply, { action: 'finishSso', kind: 'sso' }, async () => {
        const { provider, config } = await this.connect();
        const callback = new URL(this.redirectUri(request));
        callback.search = new URL(request.url, callback).search;
        const person = await provider
          .finish(callback, checks)
          .catch((error) => Promise.reject(new SsoRefusal('refused', whyFailed(error))));
        const { user, lostRights } = await admit(this.db, person, config);
        if (lostRights) this.streams.rightsLost(user.id);
        return user;
      });
      return next;
    });
  }

  /** A browser is on its way through, so a refusal is a page too. */
  private async redirect(reply: FastifyReply, destination: () => Promise<string>): Promise<undefined> {
    const page = (problem: SsoProblem): string => `/sign-in?problem=${problem}`;
    const location = await destination().catch((error) => {
      if (error instanceof RateLimited) return page('rate_limited');
      if (!(error instanceof SsoRefusal)) throw error;
      if (error.problem === 'unreachable') this.logger.warn({ reason: error.message }, 'the identity provider failed');
      return page(error.problem);
    });
    reply.header('location', location);
  }

  private loginStateOf(request: FastifyRequest): z.infer<typeof LoginState> {
    try {
      const sealed = Buffer.from(this.site.cookie(request, 'sso') ?? '', 'base64url');
      const state = LoginState.parse(JSON.parse(this.sealer.open(sealed, LOGIN_CONTEXT)));
      if (state.until > Date.now()) return state;
    } catch {
      // No cookie, or not one of ours.
    }
    throw new SsoRefusal('expired', 'The sign-in did not begin in this browser, or began too long ago.');
  }

  private async connect(): Promise<StoredSso & { provider: IdentityProvider }> {
    const sso = await findSso(this.db);
    if (!sso) throw new SsoRefusal('off', 'OpenID Connect is not set up.');
    return {
      ...sso,
      provider: await this.discover(sso).catch((error) =>
        Promise.reject(new SsoRefusal('unreachable', messageOf(error))),
      ),
    };
  }

  private async discover({ config, sealedSecret }: StoredSso): Promise<IdentityProvider> {
    let secret: string | undefined;
    try {
      secret = sealedSecret ? this.sealer.open(sealedSecret, SECRET) : undefined;
    } catch {
      throw new Refusal('conflict', 'clientSecret: it was stored under another MUSTER_SECRET_KEY. Give it again.');
    }
    return IdentityProvider.discover(config, secret);
  }

  private redirectUri(request: FastifyRequest): string {
    return this.site.origin(request) + ssoRoutes.finishSso.path;
  }

  private view(request: FastifyRequest, sso: StoredSso | undefined): Sso {
    return {
      config: sso?.config ?? null,
      hasClientSecret: Boolean(sso?.sealedSecret),
      redirectUri: this.redirectUri(request),
    };
  }
}
