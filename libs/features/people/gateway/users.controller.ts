import { type Page, type User, userRoutes } from '@muster/contracts';
import { createUser, Db, findUser, listUsers, restoreUser } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import { Handle, Idempotency, notFound } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { refuseServiceEmail, UsersService } from './users.service.ts';

@Controller()
export class UsersController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Idempotency) private readonly idempotency: Idempotency,
    @Inject(UsersService) private readonly users: UsersService,
  ) {}

  @Handle(userRoutes.createUser)
  create(call: Call<typeof userRoutes.createUser>): Promise<User> {
    refuseServiceEmail(call.body.kind, call.body.email);
    return this.idempotency.once(call, (db) => createUser(db, call.body));
  }

  @Handle(userRoutes.listUsers)
  list({ query }: Call<typeof userRoutes.listUsers>): Promise<Page<User>> {
    return listUsers(this.db, query);
  }

  @Handle(userRoutes.getUser)
  async get({ params }: Call<typeof userRoutes.getUser>): Promise<User> {
    const user = await findUser(this.db, params.id);
    if (!user) throw notFound('user');
    return user;
  }

  @Handle(userRoutes.updateUser)
  update(call: Call<typeof userRoutes.updateUser>): Promise<User> {
    return this.users.update(call);
  }

  @Handle(userRoutes.removeUser)
  remove(call: Call<typeof userRoutes.removeUser>): Promise<undefined> {
    return this.users.remove(call);
  }

  @Handle(userRoutes.restoreUser)
  async restore({ params }: Call<typeof userRoutes.restoreUser>): Promise<User> {
    const user = await restoreUser(this.db, params.id);
    if (!user) throw notFound('user');
    return user;
  }
}
