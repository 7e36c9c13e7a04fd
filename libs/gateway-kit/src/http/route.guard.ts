import { type Access, isAudited, Refusal, type Route } from '@muster/contracts';
import type { FoundCaller } from '@muster/db';
import { Db } from '@muster/db';
import { type CanActivate, type ExecutionContext, Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { ScheduleAccess } from '../schedule-access.ts';
import { authorise, sessionNamed } from './access.ts';
import { AuditLog } from './audit-log.ts';
import { calls } from './call.ts';
import { identify, refuseCsrf, requireTokenScope } from './caller.ts';
import { ROUTE } from './handle.ts';
import { check, invalid, readJson, readParams } from './input.ts';
import { Site } from './site.ts';
import { isUpgrade } from './upgrades.ts';

/** Checks every request: who is calling, whether they may, and only then what they sent. */
@Injectable()
export class RouteGuard implements CanActivate {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Site) private readonly site: Site,
    @Inject(ScheduleAccess) private readonly schedules: ScheduleAccess,
    @Inject(AuditLog) private readonly audit: AuditLog,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const route: Route | undefined = Reflect.getMetadata(ROUTE, context.getHandler());
    if (!route) return false;
    const http = context.switchToHttp();
    const request = http.getRequest<FastifyRequest>();
    const caller = await this.identify(route, request);
    let params: Record<string, string> = {};
    try {
      if (caller) requireTokenScope(caller.token, route);
      params = readParams(route, request.params);
      const subject = caller && (await this.subjectOf(route.access, caller, params.id ?? ''));
      if (route.raw === 'socket' && !isUpgrade(request.raw)) throw invalid('Open this address as a WebSocket.');
      const query = route.query && check(route.query, request.query);
      if (route.body) request.body = await readJson(request.raw);
      const body = route.body && check(route.body, request.body);
      calls.set(request, { ...caller, ...subject, route, params, query, body, request, reply: http.getResponse() });
      return true;
    } catch (error) {
      // Nothing was done, so the caller hears the refusal even if the audit cannot record it.
      if (caller && isAudited(route) && error instanceof Refusal)
        await this.audit.refused({ ...caller, route, params, request }, error).catch(() => {});
      throw error;
    }
  }

  private async identify({ access }: Route, request: FastifyRequest): Promise<FoundCaller | undefined> {
    if (access.kind !== 'public') return identify(this.db, this.site, request, sessionNamed(access, request.params));
    if (!access.signed) refuseCsrf(request);
    return undefined;
  }

  /** Applies the route's access rule, and returns the resource that the rule names. */
  private async subjectOf(access: Access, { user, view }: FoundCaller, id: string): Promise<object> {
    if (access.kind === 'public') return {};
    if (access.kind === 'role' || access.kind === 'self') return authorise(this.db, user, access, id);
    const { kind, right } = access;
    if (kind === 'schedule') return { schedule: await this.schedules.require(user, id, right) };
    return authorise(this.db, user, { kind, right }, id, view);
  }
}
