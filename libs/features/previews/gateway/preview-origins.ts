import type { ServerResponse } from 'node:http';
import { Refusal, type Right } from '@muster/contracts';
import { type Db, type SessionView, stillWatching, viewSession } from '@muster/db';
import { isUpgrade, notFound, type OtherOrigin, problemFor, type RightsWatch, type Site } from '@muster/gateway-kit';
import { covers } from '@muster/policy';
import type { Logger } from '@muster/service-kit';
import type { FastifyRequest } from 'fastify';
import { comesFromAnotherPage, cookieAttributes, labelIn } from '../rules/index.ts';
import type { FilePreviews } from './file-previews.ts';
import type { Forwarder } from './forwarder.ts';
import { NoServer, showProblem } from './pages.ts';
import { type PreviewGrant, type PreviewTokens, SIGN_IN_PATH } from './preview-tokens.ts';
import type { PreviewSettings } from './settings.ts';

const NOT_SIGNED_IN =
  'Open this preview from its session in Muster. If you did, your browser keeps no cookie for a frame: open the preview in a new tab.';

/** Answers every request whose host is a preview's. None of them reaches Muster's own routes. */
export class PreviewOrigins implements OtherOrigin {
  readonly frameSource: string;

  constructor(
    private readonly db: Db,
    private readonly site: Site,
    private readonly rights: RightsWatch,
    private readonly logger: Logger,
    private readonly settings: PreviewSettings,
    private readonly tokens: PreviewTokens,
    private readonly forwarder: Forwarder,
    private readonly files: FilePreviews,
  ) {
    this.frameSource = `*.${settings.MUSTER_PREVIEW_DOMAIN ?? 'localhost'}:*`;
  }

  take(request: FastifyRequest, hijack: () => ServerResponse): boolean {
    const domain = this.settings.MUSTER_PREVIEW_DOMAIN;
    // Host comes first, since a page can send an X-Forwarded-Host of its own.
    const label = labelIn(request.headers.host, domain) ?? labelIn(request.host, domain);
    if (!label) return false;
    const response = hijack();
    this.serve(request, response, label).catch((err) => {
      if (!(err instanceof NoServer) && problemFor(err).code === 'internal')
        this.logger.error({ err }, 'a preview failed');
      showProblem(response, err);
    });
    return true;
  }

  private async serve(request: FastifyRequest, response: ServerResponse, label: string): Promise<void> {
    if (request.url.startsWith(`${SIGN_IN_PATH}?`)) {
      const { cookie, location } = await this.tokens.redeem(request, label);
      return void response.writeHead(303, { location, 'set-cookie': cookie, 'cache-control': 'no-store' }).end();
    }
    const grant = this.tokens.find(request, label);
    if (!grant) throw new Refusal('unauthorized', NOT_SIGNED_IN);
    if (comesFromAnotherPage(request.method, request.headers, grant.origin))
      throw new Refusal('forbidden', 'A preview answers only its own pages.');
    // It would be handed the next sign-in link, and would outlast the person's right.
    if (request.headers['service-worker'])
      throw new Refusal('forbidden', 'A preview cannot install a service worker. Use `muster preview` for that.');

    const { subject, sessionId, origin, framers } = grant;
    const right: Right = subject.kind === 'port' ? 'write' : 'read';
    const [held] = await stillWatching(this.db, [grant]);
    if (!held || !covers(held.right, right))
      throw new Refusal('forbidden', 'Your right to this session, or your sign-in, has ended.');
    const { socket } = request.raw;
    if (socket.destroyed) return;
    const unwatch = this.rights.watch({ ...grant, right }, () => socket.destroy());
    // A WebSocket's response never closes.
    (isUpgrade(request.raw) ? socket : response).once('close', unwatch);

    const view = (): Promise<SessionView> => this.viewOf(grant);
    if (subject.kind === 'file')
      return this.files.show({ user: held, view: await view() }, subject.path, framers, response);
    await this.forwarder.forward(request.raw, response, {
      port: subject.port,
      sessionId,
      origin,
      framers,
      cookieAttributes: cookieAttributes(origin),
      isMustersCookie: (name) => this.site.isOwnCookie(name),
      view,
    });
  }

  private async viewOf({ sessionId, userId }: PreviewGrant): Promise<SessionView> {
    const view = await viewSession(this.db, { kind: 'session', id: sessionId }, userId);
    if (!view) throw notFound('session');
    return view;
  }
}
