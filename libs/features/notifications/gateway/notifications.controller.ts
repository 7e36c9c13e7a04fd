import {
  type Delivery,
  type ListVersions,
  type Notification,
  notificationRoutes,
  type Page,
  type Webhook,
} from '@muster/contracts';
import { Db, listNotifications } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import { Handle } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { listWebhooks } from '../queries/webhooks.ts';
import { NotificationsService } from './notifications.service.ts';

@Controller()
export class NotificationsController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(NotificationsService) private readonly notifications: NotificationsService,
  ) {}

  @Handle(notificationRoutes.listNotifications)
  list({ user, query }: Call<typeof notificationRoutes.listNotifications>): Promise<Page<Notification>> {
    return listNotifications(this.db, user.id, query);
  }

  @Handle(notificationRoutes.getListVersions)
  listVersions(call: Call<typeof notificationRoutes.getListVersions>): Promise<ListVersions> {
    return this.notifications.listVersions(call);
  }

  @Handle(notificationRoutes.dismissNotification)
  dismiss(call: Call<typeof notificationRoutes.dismissNotification>): Promise<undefined> {
    return this.notifications.dismiss(call);
  }

  @Handle(notificationRoutes.createWebhook)
  createWebhook(call: Call<typeof notificationRoutes.createWebhook>): Promise<Webhook & { secret: string }> {
    return this.notifications.createWebhook(call);
  }

  @Handle(notificationRoutes.listWebhooks)
  webhooks({ query }: Call<typeof notificationRoutes.listWebhooks>): Promise<Page<Webhook>> {
    return listWebhooks(this.db, query);
  }

  @Handle(notificationRoutes.deleteWebhook)
  deleteWebhook(call: Call<typeof notificationRoutes.deleteWebhook>): Promise<undefined> {
    return this.notifications.deleteWebhook(call);
  }

  @Handle(notificationRoutes.testWebhook)
  testWebhook(call: Call<typeof notificationRoutes.testWebhook>): Promise<undefined> {
    return this.notifications.testWebhook(call);
  }

  @Handle(notificationRoutes.listDeliveries)
  deliveries(call: Call<typeof notificationRoutes.listDeliveries>): Promise<Page<Delivery>> {
    return this.notifications.deliveries(call);
  }
}
