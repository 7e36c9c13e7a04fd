import { Bus, subjects } from '@muster/bus';
import { ledgerRpc, type Page, type Repricing, type Routes, routes, type Statement } from '@muster/contracts';
import { createRepricing, Db, listRepricings } from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';
import { Idempotency } from '../http/idempotency.ts';
import { LedgerClient } from './ledger-client.ts';

@Controller()
export class BillingController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(LedgerClient) private readonly ledger: LedgerClient,
    @Inject(Idempotency) private readonly idempotency: Idempotency,
  ) {}

  @Handle(routes.getStatement)
  statement({ query }: Call<Routes['getStatement']>): Promise<Statement> {
    return this.ledger.ask(ledgerRpc.statement, query);
  }

  @Handle(routes.createRepricing)
  async reprice(call: Call<Routes['createRepricing']>): Promise<Repricing> {
    const repricing = await this.idempotency.once(call, (db) =>
      createRepricing(db, { ...call.body, createdBy: call.user.id }),
    );
    this.bus.publish(subjects.usage);
    return repricing;
  }

  @Handle(routes.listRepricings)
  repricings({ query }: Call<Routes['listRepricings']>): Promise<Page<Repricing>> {
    return listRepricings(this.db, query);
  }
}
