import { createHmac } from 'node:crypto';
import { codeOf } from '@muster/contracts';
import { Counter, type Logger } from '@muster/service-kit';
import { type Db, type DueDelivery, noteDelivery, openWebhook, type Sealer, takeDeliveries } from '@muster/store';

const AT_ONCE = 50;
const TIMEOUT_SECONDS = 10;
/** The pauses between tries. After the last, a delivery has failed. */
const RETRY_SECONDS = [2, 10, 60, 300, 1800, 7200, 21_600];

const deliveries = new Counter({
  name: 'muster_webhook_tries_total',
  help: 'Tries to deliver to a webhook',
  labelNames: ['status'],
});

/** In Slack, these three would make a mention or a link of someone's name. */
const forSlack = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function bodyOf({ id, type, text, page, data, createdAt, format, origin }: DueDelivery): object {
  const url = origin + page;
  if (format === 'json') return { id, type, timestamp: createdAt, text, url, data };
  const blocks = [
    { type: 'section', text: { type: 'plain_text', text, emoji: false } },
    { type: 'context', elements: [{ type: 'mrkdwn', text: `<${forSlack(url)}|Open in Muster>` }] },
  ];
  return { text: forSlack(text), blocks };
}

/** Signed as Standard Webhooks has it. Returns what went wrong, in words that hold nothing of the address. */
async function post(delivery: DueDelivery, sealer: Sealer): Promise<string | null> {
  const opened = await Promise.try(() => openWebhook(sealer, delivery)).catch(() => undefined);
  if (!opened) return 'Its address was stored under another MUSTER_SECRET_KEY. Add the webhook again.';
  const [body, timestamp] = [JSON.stringify(bodyOf(delivery)), String(Math.floor(Date.now() / 1000))];
  const key = Buffer.from(opened.secret.replace('whsec_', ''), 'base64');
  const signature = createHmac('sha256', key).update(`${delivery.id}.${timestamp}.${body}`).digest('base64');
  try {
    const response = await fetch(opened.url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'webhook-id': delivery.id,
        'webhook-timestamp': timestamp,
        'webhook-signature': `v1,${signature}`,
      },
      body,
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
    });
    await response.body?.cancel();
    return response.ok ? null : `It answered ${response.status}.`;
  } catch (error) {
    if (error instanceof Error && error.name === 'TimeoutError')
      return `It did not answer within ${TIMEOUT_SECONDS} s.`;
    return `It could not be reached (${(error instanceof Error && codeOf(error.cause)) || 'no connection'}).`;
  }
}

/** At least once: a scheduler that dies after a request cannot know that it arrived. */
export class Deliverer {
  private underWay = 0;

  constructor(
    private readonly db: Db,
    private readonly sealer: Sealer,
    private readonly logger: Logger,
  ) {}

  /** It does not wait for them, so that a webhook that hangs holds no other up. */
  async startDue(): Promise<void> {
    for (const delivery of await takeDeliveries(this.db, AT_ONCE - this.underWay, 2 * TIMEOUT_SECONDS)) {
      this.underWay++;
      this.deliver(delivery)
        .catch(() => {})
        .finally(() => this.underWay--);
    }
  }

  private async deliver(delivery: DueDelivery): Promise<void> {
    const [problem, pause] = [await post(delivery, this.sealer), RETRY_SECONDS[delivery.tries - 1]];
    const status = problem ? (pause ? 'pending' : 'failed') : 'delivered';
    deliveries.inc({ status });
    if (problem)
      this.logger.warn(
        { webhookId: delivery.webhookId, notificationId: delivery.id, tries: delivery.tries, problem },
        'a delivery failed',
      );
    await noteDelivery(this.db, delivery, { status, problem }, pause);
  }
}
