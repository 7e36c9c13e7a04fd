import { Refusal } from '@muster/contracts';
import { type CallHandler, type ExecutionContext, Inject, Injectable, type NestInterceptor } from '@nestjs/common';
import { lastValueFrom, type Observable, of } from 'rxjs';
import { z } from 'zod';
import { AuditLog } from './audit-log.ts';
import { calls } from './call.ts';

const Made = z.object({ id: z.string() });

/** The entry is written before the change is made, so no crash can leave a change without one. */
@Injectable()
export class AuditInterceptor implements NestInterceptor {
  constructor(@Inject(AuditLog) private readonly log: AuditLog) {}

  async intercept(context: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    const call = calls.get(context.switchToHttp().getRequest());
    if (!call) throw new Error('An audited route ran without its guard.');
    const id = await this.log.begin(call);

    // The caller must hear how the change went, whatever becomes of the entry.
    try {
      const result: unknown = await lastValueFrom(next.handle());
      await this.log.succeeded(id, call.route.creates && Made.safeParse(result).data?.id).catch(() => {});
      return of(result);
    } catch (error) {
      if (error instanceof Refusal) await this.log.refused(call, error, id).catch(() => {});
      throw error;
    }
  }
}
