import type { AgentRole, Page } from '@muster/contracts';
import { allRoles, Db } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import { Handle, notFound, PolicyChanges } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { roleRoutes } from '../contract/index.ts';
import { deleteRole } from '../queries/roles.ts';
import { RolesService } from './roles.service.ts';

@Controller()
export class RolesController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(PolicyChanges) private readonly changes: PolicyChanges,
    @Inject(RolesService) private readonly roles: RolesService,
  ) {}

  @Handle(roleRoutes.listRoles)
  async list(_: Call<typeof roleRoutes.listRoles>): Promise<Page<AgentRole>> {
    return { items: await allRoles(this.db), nextCursor: null };
  }

  @Handle(roleRoutes.createRole)
  create(call: Call<typeof roleRoutes.createRole>): Promise<AgentRole> {
    return this.roles.create(call);
  }

  @Handle(roleRoutes.getRole)
  async get({ params }: Call<typeof roleRoutes.getRole>): Promise<AgentRole> {
    const role = (await allRoles(this.db)).find(({ name }) => name === params.roleName);
    if (!role) throw notFound('role');
    return role;
  }

  @Handle(roleRoutes.updateRole)
  update(call: Call<typeof roleRoutes.updateRole>): Promise<AgentRole> {
    return this.roles.update(call);
  }

  @Handle(roleRoutes.deleteRole)
  async delete({ params }: Call<typeof roleRoutes.deleteRole>): Promise<undefined> {
    await this.changes.after(deleteRole(this.db, params.roleName));
  }
}
