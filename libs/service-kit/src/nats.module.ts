import { TransitBlobs } from '@muster/blobs';
import { Bus, connectionOptions, Envelopes, requestsOver } from '@muster/bus';
import { messageOf } from '@muster/contracts';
import { connect } from '@nats-io/transport-node';
import { Global, Module } from '@nestjs/common';
import { ServiceContext } from './context.ts';
import { factory } from './providers.ts';
import { SETTINGS, Settings } from './settings.ts';
import { waitFor } from './wait-for.ts';

class NatsSettings extends Settings(SETTINGS.nats) {}

async function connectBus(context: ServiceContext, settings: NatsSettings): Promise<Bus> {
  const { service, logger } = context;
  const options = connectionOptions(settings.MUSTER_NATS_URL, service);
  const isTransient = (error: unknown): boolean => !/authoriz/i.test(messageOf(error));
  const bus = new Bus(await waitFor(logger, 'NATS', () => connect(options), isTransient));
  bus.on('fault', (err) => logger.warn({ err }, 'NATS fault'));
  bus.on('disconnect', () => logger.warn('lost NATS'));
  bus.on('reconnect', () => logger.info('NATS is back'));
  context.onStop(async () => {
    await bus.roundTrip();
    await bus.connection.close();
  }, 'bus');
  return bus;
}

const createEnvelopes = ({ service, logger }: ServiceContext, bus: Bus, blobs?: TransitBlobs): Envelopes =>
  new Envelopes(requestsOver(bus, service), blobs, (err) => logger.error({ err }, 'a request failed'));

/**
 * One connection carries everything, so a request keeps its order with what was published before it.
 * Large messages go as blobs if a global module, such as `BlobStoreModule`, exports `TransitBlobs`.
 */
@Global()
@Module({
  providers: [
    NatsSettings,
    factory(Bus, [ServiceContext, NatsSettings], connectBus),
    {
      provide: Envelopes,
      inject: [ServiceContext, Bus, { token: TransitBlobs, optional: true }],
      useFactory: createEnvelopes,
    },
  ],
  exports: [Bus, Envelopes],
})
export class NatsModule {}
