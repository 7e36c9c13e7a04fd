import { Bus, connectionOptions, Envelopes, NoReply, type TransitBlobs, type Transport } from '@muster/bus';
import { messageOf } from '@muster/contracts';
import { Logger as NestLogger } from '@nestjs/common';
import { ClientNats } from '@nestjs/microservices';
import { firstValueFrom, timeout } from 'rxjs';
import { type ServiceContext, waitFor } from './lifecycle.ts';
import { nestLogger } from './logger.ts';

/** One connection carries everything, so a request keeps its order with what was published before it. */
export async function connectNats(
  context: ServiceContext<{ MUSTER_NATS_URL: string }>,
  blobs?: TransitBlobs,
): Promise<{ bus: Bus; envelopes: Envelopes }> {
  const { service, settings, logger } = context;
  NestLogger.overrideLogger(nestLogger(logger));
  const client = new ClientNats(connectionOptions(settings.MUSTER_NATS_URL, service));
  const isTransient = (error: unknown): boolean => !/authoriz/i.test(messageOf(error));
  const bus = new Bus(await waitFor(logger, 'NATS', () => client.connect(), isTransient));
  bus.on('fault', (err) => logger.warn({ err }, 'NATS fault'));
  bus.on('disconnect', () => logger.warn('lost NATS'));
  bus.on('reconnect', () => logger.info('NATS is back'));
  context.onStop(async () => {
    await bus.roundTrip();
    await client.close();
  });

  const transport: Transport = (subject, envelope, timeoutMs) =>
    firstValueFrom(client.send(subject, envelope).pipe(timeout(timeoutMs))).catch((cause) => {
      throw new NoReply(subject, { cause });
    });
  return { bus, envelopes: new Envelopes(transport, blobs, (err) => logger.error({ err }, 'a request failed')) };
}
