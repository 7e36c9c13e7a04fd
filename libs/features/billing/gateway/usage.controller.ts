import {
  type ListedModelCall,
  ledgerRpc,
  type Page,
  type ToolTotals,
  type UsageReport,
  usageRoutes,
} from '@muster/contracts';
import { Db, Policies } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import { Handle } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { markCacheMisses } from './cache-misses.ts';
import { inParts, LedgerClient, ownUnlessAdmin } from './ledger-client.ts';
import { markOpenableSessions } from './openable-sessions.ts';

@Controller()
export class UsageController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(LedgerClient) private readonly ledger: LedgerClient,
    @Inject(Policies) private readonly policies: Policies,
  ) {}

  @Handle(usageRoutes.listModelCalls)
  async modelCalls({ user, query }: Call<typeof usageRoutes.listModelCalls>): Promise<Page<ListedModelCall>> {
    const own = ownUnlessAdmin(user, query);
    const page = await inParts(own.limit, (limit, cursor = own.cursor) =>
      this.ledger.ask(ledgerRpc.modelCalls, { ...own, limit, cursor }),
    );
    return markOpenableSessions(this.db, user, page);
  }

  @Handle(usageRoutes.getUsage)
  async totals({ user, query }: Call<typeof usageRoutes.getUsage>): Promise<UsageReport> {
    const own = ownUnlessAdmin(user, query);
    const report = await inParts(own.limit, (limit, cursor) =>
      this.ledger.ask(ledgerRpc.totals, { ...own, limit, cursor: cursor ? Number(cursor) : own.cursor }),
    );
    if (own.by !== 'model') return report;
    return { ...report, items: await Promise.all(report.items.map((group) => markCacheMisses(this.policies, group))) };
  }

  @Handle(usageRoutes.getToolUsage)
  tools({ user, query }: Call<typeof usageRoutes.getToolUsage>): Promise<Page<ToolTotals>> {
    return this.ledger.ask(ledgerRpc.toolTotals, ownUnlessAdmin(user, query));
  }
}
