import type { Bus, Envelopes } from '@muster/bus';
import type { ReplyOf, RequestOf, Rpc } from '@muster/contracts';
import type { NatsConnection } from '@nats-io/transport-node';
import type { Provider, Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { MessagePattern, ServerNats } from '@nestjs/microservices';
import type { ServiceContext } from './lifecycle.ts';
import { nestLogger } from './logger.ts';

interface RpcController {
  envelopes: Envelopes;
}

/** Serves an RPC with a controller's method, which gets the checked request and returns the plain reply. */
export function Serve<R extends Rpc>(subjectOf: (rpc: Rpc) => string, rpc: R) {
  return <Method extends (request: RequestOf<R>) => Promise<ReplyOf<R>>>(
    target: RpcController,
    name: string,
    descriptor: TypedPropertyDescriptor<Method>,
  ): void => {
    const method = descriptor.value;
    if (!method) throw new TypeError(`@Serve is for methods, and ${name} is none.`);
    const value = function (this: RpcController, data: unknown): Promise<unknown> {
      return this.envelopes.answer(rpc, data, (request) => method.call(this, request));
    };
    MessagePattern(subjectOf(rpc))(target, name, Object.assign(descriptor, { value }));
  };
}

class ServerOnBus extends ServerNats {
  constructor(
    private readonly bus: Bus,
    queue: string,
  ) {
    super({ queue });
  }

  override async createNatsClient(): Promise<NatsConnection> {
    return this.bus.connection;
  }

  /** The bus reports on its own connection. Nest would call an orderly close a fault. */
  override async handleStatusUpdates(): Promise<void> {}
}

/** Serves controllers over NATS. The replicas of a service share its requests. */
export async function serveRpc(
  context: ServiceContext,
  bus: Bus,
  controllers: Type[],
  providers: Provider[],
): Promise<void> {
  const module = { module: class ServiceModule {}, controllers, providers };
  const strategy = new ServerOnBus(bus, context.service);
  const app = await NestFactory.createMicroservice(module, { strategy, logger: nestLogger(context.logger) });
  await app.listen();
  await bus.roundTrip();
}
