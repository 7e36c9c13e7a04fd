import { type AuditEntry, type Page, type Routes, routes } from '@muster/contracts';
import { Db, listAudit } from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';

@Controller()
export class AuditController {
  constructor(@Inject(Db) private readonly db: Db) {}

  @Handle(routes.listAudit)
  list({ query }: Call<Routes['listAudit']>): Promise<Page<AuditEntry>> {
    return listAudit(this.db, query);
  }
}
