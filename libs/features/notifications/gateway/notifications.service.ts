import {
  type Delivery,
  type ListVersions,
  type notificationRoutes,
  type Page,
  Refusal,
  type Webhook,
} from '@muster/contracts';
import { type Db, dismissNotification, type Sealer, sendTestNotification } from '@muster/db';
import { isTooNewToDismiss } from '@muster/features/people/queries';
import type { Call, Idempotency, Site } from '@muster/gateway-kit';
import { admitStream, asksForEventStream, notFound, requireWorkspace } from '@muster/gateway-kit';
import { readListVersions } from '../queries/list-versions.ts';
import { createWebhook, deleteWebhook, hasWebhook, listDeliveries } from '../queries/webhooks.ts';
import type { ListStreams } from './list-streams.ts';

export class NotificationsService {
  constructor(
    private readonly db: Db,
    private readonly site: Site,
    private readonly sealer: Sealer,
    private readonly idempotency: Idempotency,
    private readonly streams: ListStreams,
  ) {}

  async listVersions({
    user,
    team,
    token,
    request,
    reply,
  }: Call<typeof notificationRoutes.getListVersions>): Promise<ListVersions> {
    const versions = (await readListVersions(this.db, [token.id])).get(token.id);
    if (!versions) throw new Refusal('unauthorized', 'The token has just stopped working.');
    if (!asksForEventStream(request)) return versions;
    admitStream(user, team, this.streams.countOf(user.id));
    this.streams.open({ userId: user.id, tokenId: token.id }, versions, reply.hijack().raw);
    // The stream is the answer. Nest would try to send a second.
    return new Promise(() => {});
  }

  async dismiss({ user, token, params }: Call<typeof notificationRoutes.dismissNotification>): Promise<undefined> {
    if (await isTooNewToDismiss(this.db, params.id, token.id))
      throw new Refusal(
        'forbidden',
        'For a week, only a sign-in or a token from before this notification can dismiss it.',
      );
    if (!(await dismissNotification(this.db, user.id, params.id))) throw notFound('notification');
  }

  async createWebhook(call: Call<typeof notificationRoutes.createWebhook>): Promise<Webhook & { secret: string }> {
    const { user, body, request } = call;
    if (body.workspaceId) await requireWorkspace(this.db, user, body.workspaceId, 'manage');
    return this.idempotency.once(call, (db) =>
      createWebhook(db, this.sealer, { ...body, origin: this.site.origin(request) }),
    );
  }

  async deleteWebhook({ params }: Call<typeof notificationRoutes.deleteWebhook>): Promise<undefined> {
    await deleteWebhook(this.db, await this.existing(params.id));
  }

  async testWebhook({ params }: Call<typeof notificationRoutes.testWebhook>): Promise<undefined> {
    await sendTestNotification(this.db, await this.existing(params.id));
  }

  async deliveries({ params, query }: Call<typeof notificationRoutes.listDeliveries>): Promise<Page<Delivery>> {
    return listDeliveries(this.db, await this.existing(params.id), query);
  }

  private async existing(webhookId: string): Promise<string> {
    if (!(await hasWebhook(this.db, webhookId))) throw notFound('webhook');
    return webhookId;
  }
}
