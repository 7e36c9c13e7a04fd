import type { Bus, Envelopes } from '@muster/bus';
import type { ReplyOf, RequestOf, Rpc } from '@muster/contracts';
import type { Provider, Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { type CustomTransportStrategy, MessagePattern, Server } from '@nestjs/microservices';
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
    const value = function (this: RpcController, envelope: string): Promise<string> {
      return this.envelopes.answer(rpc, envelope, (request) => method.call(this, request));
    };
    MessagePattern(subjectOf(rpc))(target, name, Object.assign(descriptor, { value }));
  };
}

/** Nest's own transport for NATS takes a subscription, a stream and a second encoding for each request. */
class ServerOnBus extends Server implements CustomTransportStrategy {
  constructor(
    private readonly bus: Bus,
    private readonly queue: string,
  ) {
    super();
  }

  listen(ready: () => void): void {
    const { bus } = this;
    for (const [subject, handle] of this.getHandlers()) {
      const answer = async (envelope: string, replyTo: string | undefined): Promise<void> => {
        const reply: unknown = await handle(envelope);
        if (replyTo && typeof reply === 'string') bus.publish(replyTo, reply);
      };
      bus.subscribe(subject, (envelope, { reply }) => void answer(envelope, reply), this.queue);
    }
    ready();
  }

  /** The connection and its events are the bus's. */
  close(): void {}

  on(): void {}

  unwrap(): never {
    throw new Error('Inject the bus.');
  }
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
