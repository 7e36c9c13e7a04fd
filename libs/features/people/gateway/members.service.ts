import { type Member, Refusal, type User, type workspaceRoutes } from '@muster/contracts';
import { atomically, type Db, deleteMember, findMember, findUser, isLastOwner, lockRow, putMember } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import { notFound, unlessStale } from '@muster/gateway-kit';
import type { LostRights } from './lost-rights.ts';
import type { RightsHooks } from './rights-hooks.ts';

/** Admins manage every workspace, so they need leave no owner behind. */
async function keepAnOwner(tx: Db, caller: User, workspaceId: string, userId: string): Promise<void> {
  if (caller.role !== 'admin' && (await isLastOwner(tx, workspaceId, userId)))
    throw new Refusal('conflict', "That is the workspace's last owner. Make another member an owner first.");
}

export class MembersService {
  constructor(
    private readonly db: Db,
    private readonly lostRights: LostRights,
    private readonly hooks: RightsHooks,
  ) {}

  async put(call: Call<typeof workspaceRoutes.putMember>): Promise<Member> {
    const { user, workspace, params, body } = call;
    const save = async (tx: Db): Promise<Member> => {
      const member = await findUser(tx, params.userId);
      if (!member) throw notFound('user');
      if (body.role !== 'owner') await keepAnOwner(tx, user, workspace.id, member.id);
      await putMember(tx, workspace.id, member.id, body.role);
      await this.hooks.changed(tx, member.id);
      return { userId: member.id, name: member.name, role: body.role };
    };
    const saved = await atomically(this.db, async (tx) => {
      // A newcomer has no row of their own to lock.
      await lockRow(tx, 'workspaces', workspace.id);
      return unlessStale(tx, call, () => findMember(tx, workspace.id, params.userId), save);
    });
    await this.lostRights.afterChange(saved.userId, user.id);
    return saved;
  }

  delete({ user, workspace, params }: Call<typeof workspaceRoutes.deleteMember>): Promise<undefined> {
    return this.remove(user, workspace.id, params.userId);
  }

  leave({ user, workspace }: Call<typeof workspaceRoutes.leaveWorkspace>): Promise<undefined> {
    return this.remove(user, workspace.id, user.id);
  }

  private async remove(caller: User, workspaceId: string, userId: string): Promise<undefined> {
    await atomically(this.db, async (tx) => {
      await keepAnOwner(tx, caller, workspaceId, userId);
      if (!(await deleteMember(tx, workspaceId, userId))) throw notFound('member');
      await this.hooks.changed(tx, userId);
    });
    await this.lostRights.afterChange(userId, caller.id);
  }
}
