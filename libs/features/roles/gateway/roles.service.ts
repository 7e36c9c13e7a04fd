import { type AgentRole, AS_THE_TEAM, type RoleFields } from '@muster/contracts';
import { choiceIn, type Db, type Policies } from '@muster/db';
import { ownName } from '@muster/features/models/queries';
import { checkToolNames } from '@muster/features/permissions/gateway';
import { type Call, type Idempotency, type PolicyChanges, unlessStale } from '@muster/gateway-kit';
import type { roleRoutes } from '../contract/index.ts';
import { lockRoles, saveRole } from '../queries/roles.ts';

export class RolesService {
  constructor(
    private readonly db: Db,
    private readonly policies: Policies,
    private readonly changes: PolicyChanges,
    private readonly idempotency: Idempotency,
  ) {}

  async create(call: Call<typeof roleRoutes.createRole>): Promise<AgentRole> {
    const { name, ...given } = call.body;
    const fields = await this.checked(given);
    return this.changes.after(this.idempotency.once(call, (db) => saveRole(db, name, fields, true)));
  }

  async update(call: Call<typeof roleRoutes.updateRole>): Promise<AgentRole> {
    const { roleName } = call.params;
    const fields = await this.checked(call.body);
    const current = async (tx: Db) => (await lockRoles(tx)).find(({ name }) => name === roleName);
    return this.changes.after(unlessStale(this.db, call, current, (db) => saveRole(db, roleName, fields, false)));
  }

  private async checked(fields: Partial<RoleFields>): Promise<Partial<RoleFields>> {
    checkToolNames('tools', fields.tools ?? []);
    if (fields.model) await ownName(this.db, await choiceIn(this.db, AS_THE_TEAM), 'model', fields.model);
    return (await this.policies.masker({})).maskAll(fields);
  }
}
