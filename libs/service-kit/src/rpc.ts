import { Bus, type Envelopes } from '@muster/bus';
import type { ReplyOf, RequestOf, Rpc, ServiceName } from '@muster/contracts';
import type { Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { type AsyncMicroserviceOptions, MessagePattern } from '@nestjs/microservices';
import { BusServer } from './bus-server.ts';
import { NEST_OPTIONS, runApplication } from './lifecycle.ts';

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

/** Starts a service whose controllers answer requests over NATS. Its replicas share the requests. */
export const startNatsService = (service: ServiceName, root: Type): Promise<void> =>
  runApplication(service, root, async (module, context) => {
    let server: BusServer | undefined;
    const app = await NestFactory.createMicroservice<AsyncMicroserviceOptions>(module, {
      ...NEST_OPTIONS,
      inject: [Bus],
      useFactory: (bus: Bus) => {
        server = new BusServer(bus, context.service);
        return { strategy: server };
      },
    });
    await app.listen();
    context.onStop(() => server?.close(), 'handover');
    await app.get(Bus).roundTrip();
    return app;
  });
