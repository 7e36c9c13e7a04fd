import type { Route } from '@muster/contracts';
import { Db } from '@muster/store';
import { type CanActivate, type ExecutionContext, Inject, Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { authorise, signIn } from './access.ts';
import { calls, ROUTE } from './handle.ts';
import { check, readJson, readParams } from './input.ts';

/** The door of every request: who is calling, whether they may, and only then what they sent. */
@Injectable()
export class RouteGuard implements CanActivate {
  constructor(@Inject(Db) private readonly db: Db) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const route: Route | undefined = Reflect.getMetadata(ROUTE, context.getHandler());
    if (!route) return false;
    const http = context.switchToHttp();
    const request = http.getRequest<FastifyRequest>();
    const { access } = route;

    const user = access.kind === 'public' ? undefined : await signIn(this.db, request.headers.authorization);
    const params = readParams(route, request.params);
    const found = user && access.kind !== 'public' ? await authorise(this.db, user, access, params.id ?? '') : {};
    const query = route.query && check(route.query, request.query);
    const body = route.body && check(route.body, await readJson(request.raw));
    if (route.raw === 'download') http.getResponse<FastifyReply>().header('x-content-type-options', 'nosniff');
    calls.set(request, { ...found, route, user, params, query, body, request, reply: http.getResponse() });
    return true;
  }
}
