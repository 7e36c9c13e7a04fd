import { once } from 'node:events';
import type { Server } from 'node:http';
import { announceListsChanged, Bus } from '@muster/bus';
import type { Route, ServiceName } from '@muster/contracts';
import { LIMITS } from '@muster/contracts';
import { NEST_OPTIONS, runApplication } from '@muster/service-kit';
import type { DynamicModule, Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';
import { countRequest } from '../metrics.ts';
import { RightsWatch } from '../streams/rights-watch.ts';
import { Streams } from '../streams/streams.ts';
import { closeIfBodyNeverEnds, HTTP_LIMITS, refuseConnection } from './connections.ts';
import { serveConsole } from './console-files.ts';
import { isHandled } from './handle.ts';
import { OtherOrigins } from './other-origins.ts';
import { ProblemFilter } from './problems.ts';
import { ROUTES } from './routes.ts';
import { HttpSettings } from './settings.ts';
import { asksForWebSocket, routeUpgrades } from './upgrades.ts';
import { VersionTags } from './versions.ts';

// Whatever an answer holds, a browser neither runs it, keeps it, nor lets another site's page load it.
const SECURITY_HEADERS = {
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'; sandbox",
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
};

const CLOSE_IDLE_MS = 50;

/** Starts the gateway. Its root module imports `GatewayKitModule` and the features' modules. */
export const startHttpService = (service: ServiceName, root: Type): Promise<void> =>
  runApplication(service, root, async (module, context) => {
    const settings = new HttpSettings();
    const app = await createApplication(module, settings.MUSTER_TRUSTED_PROXIES);
    const server = app.getHttpServer();
    server.listen({
      host: settings.MUSTER_HOST,
      port: settings.MUSTER_PORT,
      reusePort: settings.MUSTER_SHARE_PORT,
      backlog: 4096,
    });
    await once(server, 'listening');
    context.onStop(() => drain(server, app.get(Streams), app.get(RightsWatch), settings.MUSTER_DRAIN_SECONDS), 'drain');
    return app;
  });

async function drain(server: Server, streams: Streams, rights: RightsWatch, seconds: number): Promise<void> {
  const closed = once(server.close(), 'close');
  // A request that is under way may still become a stream, and its connection is kept alive after its answer.
  setInterval(() => {
    streams.dropAll();
    rights.endAll();
    server.closeIdleConnections();
  }, CLOSE_IDLE_MS);
  setTimeout(() => server.closeAllConnections(), seconds * 1000);
  await closed;
}

async function createApplication(module: DynamicModule, trustedProxies: string): Promise<NestFastifyApplication> {
  const adapter = new FastifyAdapter({
    http: { ...HTTP_LIMITS, shouldUpgradeCallback: asksForWebSocket },
    requestTimeout: LIMITS.requestSeconds * 1000,
    clientErrorHandler: refuseConnection,
    trustProxy: trustedProxies,
    return503OnClosing: false,
    skipMiddie: true,
    frameworkErrors: (error: Error, _: unknown, reply: FastifyReply) => problems.send(error, reply),
  });
  // No body is read until the guard knows who sends it.
  adapter.getInstance().removeAllContentTypeParsers();
  adapter.getInstance().addContentTypeParser('*', (_request, _body, done) => done(null));
  adapter.getInstance().addHook('onRequest', (request, reply, done) => {
    if (!others.entries.some((other) => other.take(request, () => reply.hijack().raw))) reply.headers(SECURITY_HEADERS);
    done();
  });
  adapter.getInstance().addHook('preSerialization', (request, reply, answer, done) => {
    tags.add(request, reply, answer);
    done(null, answer);
  });
  adapter.getInstance().addHook('onResponse', countRequest);
  adapter.getInstance().addHook('onResponse', (request, reply, done) => {
    closeIfBodyNeverEnds(request.raw);
    if (request.method !== 'GET' && reply.statusCode < 300) announceListsChanged(bus);
    done();
  });
  serveConsole(adapter.getInstance(), () => others.entries.map(({ frameSource }) => frameSource));
  routeUpgrades(adapter.getInstance().server, adapter.getInstance().routing);

  const app = await NestFactory.create<NestFastifyApplication>(module, adapter, { ...NEST_OPTIONS, bodyParser: false });
  const routes = app.get<Record<string, Route>>(ROUTES);
  const unhandled = Object.entries(routes).filter(([, route]) => !isHandled(route));
  if (unhandled.length) throw new Error(`No handler for ${unhandled.map(([name]) => name).join(', ')}.`);
  const tags: VersionTags = new VersionTags(routes);
  const bus: Bus = app.get(Bus);
  const others: OtherOrigins = app.get(OtherOrigins);
  const problems: ProblemFilter = app.get(ProblemFilter);
  await app.useGlobalFilters(problems).init();
  await adapter.getInstance().ready();
  return app;
}
