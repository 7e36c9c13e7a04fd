import { z } from 'zod';
import { HttpUrl } from '../provider-config.ts';
import { Id, Name, Time } from '../values.ts';
import { admins, PageQuery, pageOf, route, signedIn } from './route.ts';

export const NotificationType = z.enum([
  'approval.waiting',
  'budget.warning',
  'budget.exceeded',
  'follow.stopped',
  'run.failed',
  'run.missed',
  'schedule.paused',
  'token.expiring',
  'sso.due',
  'sso.overdue',
]);
export type NotificationType = z.infer<typeof NotificationType>;

/** How someone else may get into a person's account. */
export const AccessWay = z.enum(['token', 'link', 'email', 'sso']);
export type AccessWay = z.infer<typeof AccessWay>;

export const Notification = z
  .object({
    id: Id,
    type: z.enum([...NotificationType.options, 'account.access', 'run.finished', 'turn.failed', 'test']),
    text: z.string(),
    page: z.string().meta({ description: "The path of the console's page for it" }),
    data: z
      .record(z.string(), z.string().nullable())
      .meta({ description: 'The ids and amounts that the text speaks of' }),
    createdAt: Time,
  })
  .meta({ id: 'Notification' });
export type Notification = z.infer<typeof Notification>;

export const Delivery = z
  .object({
    id: Id.meta({ description: 'Sent as webhook-id, and the same at each try' }),
    type: Notification.shape.type,
    status: z.enum(['pending', 'delivered', 'failed']),
    tries: z.int(),
    problem: z.string().nullable(),
    createdAt: Time,
  })
  .meta({ id: 'Delivery' });
export type Delivery = z.infer<typeof Delivery>;

export const WebhookFormat = z.enum(['json', 'slack']);

export const Webhook = z
  .object({
    id: Id,
    name: z.string(),
    host: z.string().meta({ description: 'The rest of the address may be a secret, and is not shown' }),
    format: WebhookFormat,
    types: z.array(NotificationType).nullable().meta({ description: 'Null is all, also those of later releases' }),
    workspaceId: Id.nullable().meta({ description: 'It hears only of this workspace' }),
    createdAt: Time,
  })
  .meta({ id: 'Webhook' });
export type Webhook = z.infer<typeof Webhook>;

export const ListVersions = z
  .object({
    sessions: z.string().meta({ description: 'The pinned and the latest sessions, and what is under way in any' }),
    approvals: z.string().meta({ description: 'The pending approvals' }),
    inbox: z.string().meta({ description: 'Notifications, calls of unknown outcome and proposed memories' }),
    schedules: z.string().meta({ description: 'Schedules, with their latest runs' }),
  })
  .meta({ id: 'ListVersions', description: 'Each is opaque, and changes when what the caller sees of that list does' });
export type ListVersions = z.infer<typeof ListVersions>;

export const notificationRoutes = {
  getListVersions: route({
    method: 'GET',
    path: '/v1/list-versions',
    summary: "Get the versions of the caller's lists, or with `Accept: text/event-stream` get them at each change",
    access: signedIn,
    status: 200,
    raw: 'events',
    response: ListVersions,
    streams: ListVersions,
  }),
  listNotifications: route({
    method: 'GET',
    path: '/v1/notifications',
    summary:
      "List the caller's notifications that they have not dismissed, newest first. Approvals have their own list.",
    access: signedIn,
    status: 200,
    query: PageQuery,
    response: pageOf(Notification),
  }),
  dismissNotification: route({
    method: 'DELETE',
    path: '/v1/notifications/{id}',
    summary: 'Dismiss a notification for the caller',
    access: signedIn,
    status: 204,
  }),
  createWebhook: route({
    method: 'POST',
    path: '/v1/webhooks',
    summary: 'Have notifications sent to an address. The secret that signs them is shown this once.',
    access: admins,
    status: 201,
    creates: true,
    body: z.strictObject({
      name: Name,
      url: HttpUrl,
      format: WebhookFormat.default('json'),
      types: z.array(NotificationType).min(1).max(20).optional(),
      workspaceId: Id.optional(),
    }),
    response: Webhook.extend({ secret: z.string() }),
  }),
  listWebhooks: route({
    method: 'GET',
    path: '/v1/webhooks',
    summary: 'List the webhooks',
    access: admins,
    status: 200,
    query: PageQuery,
    response: pageOf(Webhook),
  }),
  deleteWebhook: route({
    method: 'DELETE',
    path: '/v1/webhooks/{id}',
    summary: 'Remove a webhook, with what has not been delivered to it',
    access: admins,
    status: 204,
  }),
  testWebhook: route({
    method: 'POST',
    path: '/v1/webhooks/{id}/test',
    summary: 'Send it a test, whose outcome is among its deliveries',
    access: admins,
    status: 204,
  }),
  listDeliveries: route({
    method: 'GET',
    path: '/v1/webhooks/{id}/deliveries',
    summary: "List a webhook's deliveries of the last 30 days, newest first",
    access: admins,
    status: 200,
    query: PageQuery,
    response: pageOf(Delivery),
  }),
};
