import { createHash, randomUUID } from 'node:crypto';
import { Refusal } from '@muster/contracts';
import { countUse, type Db, type Sealer, type SessionView } from '@muster/db';
import type { Caller, Site } from '@muster/gateway-kit';
import type { FastifyRequest } from 'fastify';
import { PREVIEW_LIMITS, type PreviewLink } from '../contract/index.ts';
import { cookieAttributes, cookiesNamed, labelOf, previewOrigin } from '../rules/index.ts';
import type { PreviewSettings } from './settings.ts';

export const SIGN_IN_PATH = '/.muster/sign-in';

export type Subject = { kind: 'port'; port: number } | { kind: 'file'; path: string };

/** Who may open one preview. It names their token without holding it, and is worth nothing once that has ended. */
export interface PreviewGrant {
  subject: Subject;
  sessionId: string;
  userId: string;
  tokenId: string;
  origin: string;
  /** Muster's origins. */
  framers: string[];
  expiresAt: number;
}

interface Ticket extends PreviewGrant {
  id: string;
  path: string;
}

const digestOf = (path: string): string => `f${createHash('sha256').update(path).digest('hex').slice(0, 16)}`;

/** A link's ticket is traded once for a cookie. Both are sealed for one preview, so no gateway keeps anything. */
export class PreviewTokens {
  constructor(
    private readonly db: Db,
    private readonly sealer: Sealer,
    private readonly site: Site,
    private readonly settings: PreviewSettings,
  ) {}

  link(call: Caller & { view: SessionView; request: FastifyRequest }, subject: Subject, path: string): PreviewLink {
    const sessionId = call.view.session.id;
    const label = labelOf(subject.kind === 'port' ? subject.port : digestOf(subject.path), sessionId);
    const origin = previewOrigin(label, this.site.origin(call.request), this.settings.MUSTER_PREVIEW_DOMAIN);
    const ticket: Ticket = {
      id: randomUUID(),
      subject,
      sessionId,
      userId: call.user.id,
      tokenId: call.token.id,
      origin,
      framers: this.site.origins(call.request),
      expiresAt: Date.now() + PREVIEW_LIMITS.linkSeconds * 1000,
      path,
    };
    return {
      url: `${origin}${SIGN_IN_PATH}?ticket=${this.seal(ticket, `ticket ${label}`)}`,
      expiresAt: new Date(ticket.expiresAt).toISOString(),
    };
  }

  async redeem(request: FastifyRequest, label: string): Promise<{ cookie: string; location: string }> {
    const sealed = new URLSearchParams(request.url.slice(SIGN_IN_PATH.length)).get('ticket') ?? '';
    const ticket = this.open<Ticket>(sealed, `ticket ${label}`);
    if (!ticket || (await countUse(this.db, `preview link ${ticket.id}`, 2 * PREVIEW_LIMITS.linkSeconds)).count > 1)
      throw new Refusal(
        'link_expired',
        'This link has been used, or has expired. Open the preview from its session again.',
      );
    const { id: _, path, ...grant } = ticket;
    const value = this.seal(
      { ...grant, expiresAt: Date.now() + PREVIEW_LIMITS.signInHours * 3_600_000 },
      `pass ${label}`,
    );
    const pair = `${this.site.cookieName(request, 'preview')}=${value}`;
    return {
      cookie: [pair, 'Path=/', 'HttpOnly', ...cookieAttributes(grant.origin)].join('; '),
      location: new URL(grant.origin + path).href,
    };
  }

  /** A page may have set a cookie of the same name, which hides nothing. */
  find(request: FastifyRequest, label: string): PreviewGrant | undefined {
    return cookiesNamed(request.headers, this.site.cookieName(request, 'preview'))
      .slice(0, 10)
      .map((sealed) => this.open<PreviewGrant>(sealed, `pass ${label}`))
      .find(Boolean);
  }

  private seal(grant: PreviewGrant, context: string): string {
    return this.sealer.seal(JSON.stringify(grant), `preview ${context}`).toString('base64url');
  }

  private open<Sealed extends PreviewGrant>(text: string, context: string): Sealed | undefined {
    const grant = this.sealer.tryOpenJson<Sealed>(Buffer.from(text, 'base64url'), `preview ${context}`);
    return grant && grant.expiresAt > Date.now() ? grant : undefined;
  }
}
