import { Bus, connectionOptions, Envelopes, requestsOver, type TransitBlobs } from '@muster/bus';
import { messageOf } from '@muster/contracts';
import { connect } from '@nats-io/transport-node';
import { type ServiceContext, waitFor } from './lifecycle.ts';

/** One connection carries everything, so a request keeps its order with what was published before it. */
export async function connectNats(
  context: ServiceContext<{ MUSTER_NATS_URL: string }>,
  blobs?: TransitBlobs,
): Promise<{ bus: Bus; envelopes: Envelopes }> {
  const { service, settings, logger } = context;
  const options = connectionOptions(settings.MUSTER_NATS_URL, service);
  const isTransient = (error: unknown): boolean => !/authoriz/i.test(messageOf(error));
  const bus = new Bus(await waitFor(logger, 'NATS', () => connect(options), isTransient));
  bus.on('fault', (err) => logger.warn({ err }, 'NATS fault'));
  bus.on('disconnect', () => logger.warn('lost NATS'));
  bus.on('reconnect', () => logger.info('NATS is back'));
  context.onStop(async () => {
    await bus.roundTrip();
    await bus.connection.close();
  });

  const transport = requestsOver(bus, service);
  return { bus, envelopes: new Envelopes(transport, blobs, (err) => logger.error({ err }, 'a request failed')) };
}
