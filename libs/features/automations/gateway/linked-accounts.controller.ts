import { type Page, Refusal } from '@muster/contracts';
import { Db, findUser } from '@muster/db';
import { type Call, Handle, Idempotency, notFound } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { type LinkCode, type LinkedAccount, linkedAccountRoutes } from '../contract/linked-accounts.ts';
import { createLinkCode, listLinkedAccounts, unlinkAccount } from '../queries/linked-accounts.ts';

@Controller()
export class LinkedAccountsController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Idempotency) private readonly idempotency: Idempotency,
  ) {}

  @Handle(linkedAccountRoutes.createLinkCode)
  async createCode(call: Call<typeof linkedAccountRoutes.createLinkCode>): Promise<LinkCode> {
    const { user, params, body } = call;
    if (params.id !== user.id && (await findUser(this.db, params.id))?.kind !== 'service')
      throw new Refusal('forbidden', "People link their own accounts. An admin may link only a service account's.");
    return this.idempotency.once(call, (db) => createLinkCode(db, params.id, body.login));
  }

  @Handle(linkedAccountRoutes.listLinkedAccounts)
  list({ params, query }: Call<typeof linkedAccountRoutes.listLinkedAccounts>): Promise<Page<LinkedAccount>> {
    return listLinkedAccounts(this.db, params.id, query);
  }

  @Handle(linkedAccountRoutes.unlinkAccount)
  async unlink({ params }: Call<typeof linkedAccountRoutes.unlinkAccount>): Promise<undefined> {
    if (!(await unlinkAccount(this.db, params.id, params.accountId))) throw notFound('linked account');
  }
}
