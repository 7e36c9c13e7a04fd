import {
  type Access,
  LIMITS,
  Preconditions,
  Problem,
  paramNames,
  type Route,
  readerOf,
  scopeOf,
  sessionRoutes,
} from '@muster/contracts';
import { z } from 'zod';
import { createDocument, type ZodOpenApiOperationObject, type ZodOpenApiPathsObject } from 'zod-openapi';

const BYTES = { 'application/octet-stream': { schema: z.string().meta({ format: 'binary' }) } };

function whoMayCall(access: Access): string {
  switch (access.kind) {
    case 'public':
      return access.signed ? 'Needs a signature of the body, and no token.' : 'Open to anyone.';
    case 'role':
      return `Needs the role ${access.atLeast} or higher.`;
    case 'self':
      return 'For that user, or an admin.';
    default:
      return `Needs the right to ${access.right} the ${access.kind}.`;
  }
}

function operation(operationId: string, route: Route, hasVersion: boolean): ZodOpenApiOperationObject {
  const headers = {
    ...(hasVersion && route.method !== 'GET' && Preconditions.shape),
    ...(route.creates && { 'Idempotency-Key': z.string().max(LIMITS.idempotencyKeyChars).optional() }),
    ...(route.access.kind === 'public' &&
      !route.access.signed &&
      route.method !== 'GET' && { 'X-Requested-With': z.string() }),
    ...(route.raw === 'events' && route.query && { 'Last-Event-ID': z.string().optional() }),
  };
  const content = {
    ...(route.response && { 'application/json': { schema: route.response } }),
    ...(route.raw === 'download' && BYTES),
    ...(route.streams && { 'text/event-stream': { schema: route.streams } }),
    ...(route.raw === 'chunks' && { 'text/event-stream': { schema: z.string() } }),
  };
  return {
    operationId,
    summary: route.summary,
    description:
      whoMayCall(route.access) +
      (route.access.kind === 'public'
        ? ''
        : ` A token needs ${route.everyScope ? 'every scope' : `the scope ${scopeOf(route)}`}.`),
    security: route.access.kind === 'public' ? [] : [{ token: [] }],
    requestParams: {
      path: z.object(Object.fromEntries(paramNames(route).map((name) => [name, z.string()]))),
      header: z.object(headers),
      ...(route.query && { query: route.query }),
    },
    ...(route.body && { requestBody: { required: true, content: { 'application/json': { schema: route.body } } } }),
    ...(route.raw === 'upload' && { requestBody: { required: true, content: BYTES } }),
    responses: {
      [route.status]: {
        description: route.raw === 'socket' ? 'A WebSocket' : route.status < 400 ? 'Success' : 'Not offered',
        ...(hasVersion && { headers: z.object({ ETag: z.string() }) }),
        ...(route.status >= 200 && route.status < 204 && { content }),
      },
      default: { description: 'A problem', content: { 'application/problem+json': { schema: Problem } } },
    },
  };
}

export function openApiDocument(routes: Record<string, Route>): Record<string, unknown> {
  const paths: ZodOpenApiPathsObject = {};
  const edits = Object.values(routes).filter((route) => readerOf(routes, route));
  const versioned = new Set([...edits, sessionRoutes.putFile].map(({ path }) => path));
  for (const [name, route] of Object.entries(routes)) {
    const hasVersion = versioned.has(route.path) && route.method !== 'DELETE';
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation(name, route, hasVersion) };
  }
  const document = createDocument({
    openapi: '3.1.0',
    info: { title: 'Muster', version: '1', license: { name: 'MIT', identifier: 'MIT' } },
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    paths,
  });
  return { ...document };
}
