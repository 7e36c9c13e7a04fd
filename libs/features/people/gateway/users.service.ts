import { Refusal, type User, type userRoutes } from '@muster/contracts';
import { atomically, type Db, findPasswordHash, findUser, lockUser, removeUser, updateUser } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import { notFound, unlessStale } from '@muster/gateway-kit';
import { notifyOfAccountAccess } from '../queries/account-access.ts';
import type { LostRights } from './lost-rights.ts';
import type { RightsHooks } from './rights-hooks.ts';

/** An address is what a sign-in finds its user by. */
export function refuseServiceEmail(kind: User['kind'], email: string | null | undefined): void {
  if (kind === 'service' && email) throw new Refusal('invalid_request', 'email: a service account has none.');
}

export class UsersService {
  constructor(
    private readonly db: Db,
    private readonly lostRights: LostRights,
    private readonly hooks: RightsHooks,
  ) {}

  async update(call: Call<typeof userRoutes.updateUser>): Promise<User> {
    const { user: caller, params, body } = call;
    const before = await findUser(this.db, params.id);
    if (!before) throw notFound('user');
    refuseServiceEmail(before.kind, body.email);
    const isNewAddress = body.email !== undefined && body.email !== before.email && before.id !== caller.id;
    if (body.email === null && before.id === caller.id && (await findPasswordHash(this.db, caller.id)))
      throw new Refusal('conflict', 'email: you sign in with this address, so it can be changed but not removed.');
    const save = (db: Db) =>
      atomically(db, async (tx) => {
        if (isNewAddress) await notifyOfAccountAccess(tx, before.id, 'email', caller.name);
        return updateUser(tx, before.id, body);
      });
    const user = await unlessStale(this.db, call, (tx) => lockUser(tx, before.id), save);
    if (user.role === before.role) return user;
    await this.lostRights.afterChange(user.id, caller.id);
    await this.hooks.changed(this.db, user.id);
    return user;
  }

  async remove({ user, params }: Call<typeof userRoutes.removeUser>): Promise<undefined> {
    if (!(await findUser(this.db, params.id))) throw notFound('user');
    await removeUser(this.db, params.id);
    await this.lostRights.afterChange(params.id, user.id);
    await this.hooks.changed(this.db, params.id);
  }
}
