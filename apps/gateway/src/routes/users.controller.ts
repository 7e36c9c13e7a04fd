import { randomBytes } from 'node:crypto';
import { Bus, subjects } from '@muster/bus';
import { type Page, type Routes, routes, type Token, type User } from '@muster/contracts';
import { createToken, createUser, Db, deleteToken, findUser, listTokens, listUsers } from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import { notFound } from '../http/access.ts';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';
import { Idempotency } from '../http/idempotency.ts';

@Controller()
export class UsersController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(Idempotency) private readonly idempotency: Idempotency,
  ) {}

  @Handle(routes.getMe)
  async me({ user }: Call<Routes['getMe']>): Promise<User> {
    return user;
  }

  @Handle(routes.createUser)
  create(call: Call<Routes['createUser']>): Promise<User> {
    return this.idempotency.once(call, (db) => createUser(db, call.body));
  }

  @Handle(routes.listUsers)
  list({ query }: Call<Routes['listUsers']>): Promise<Page<User>> {
    return listUsers(this.db, query);
  }

  @Handle(routes.createToken)
  createToken(call: Call<Routes['createToken']>): Promise<Token & { token: string }> {
    return this.idempotency.once(call, async (db) => {
      if (!(await findUser(db, call.params.id))) throw notFound('user');
      const token = `muster_${randomBytes(32).toString('hex')}`;
      return { ...(await createToken(db, call.params.id, call.body.name, token)), token };
    });
  }

  @Handle(routes.listTokens)
  async listTokens({ params, query }: Call<Routes['listTokens']>): Promise<Page<Token>> {
    if (!(await findUser(this.db, params.id))) throw notFound('user');
    return listTokens(this.db, params.id, query);
  }

  @Handle(routes.deleteToken)
  async deleteToken({ params }: Call<Routes['deleteToken']>): Promise<undefined> {
    if (!(await deleteToken(this.db, params.id, params.tokenId))) throw notFound('token');
    this.bus.publish(subjects.rightsLost, params.id);
  }
}
