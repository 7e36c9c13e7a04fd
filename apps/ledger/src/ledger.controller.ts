import { Envelopes, subjects } from '@muster/bus';
import {
  type DailyUsage,
  type DailyUsageQuery,
  ledgerRpc,
  type ModelCall,
  type ModelCallQuery,
  type Page,
} from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { Db, listDailyUsage, listModelCalls } from '@muster/store';
import { Controller, Inject } from '@nestjs/common';

@Controller()
export class LedgerController {
  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Db) private readonly db: Db,
  ) {}

  @Serve(subjects.ledger, ledgerRpc.modelCalls)
  modelCalls(query: ModelCallQuery): Promise<Page<ModelCall>> {
    return listModelCalls(this.db, query);
  }

  @Serve(subjects.ledger, ledgerRpc.dailyUsage)
  dailyUsage(query: DailyUsageQuery): Promise<Page<DailyUsage>> {
    return listDailyUsage(this.db, query);
  }
}
