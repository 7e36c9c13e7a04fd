import { type AgentRole, Refusal, type RoleFields } from '@muster/contracts';
import { allRoles, atomically, type Db, roleNamed } from '@muster/db';
import { BUILT_IN_ROLES } from '@muster/policy';
import { sql } from 'kysely';
import { MAX_ROLES } from '../contract/index.ts';

export async function lockRoles(tx: Db): Promise<AgentRole[]> {
  await sql`lock agent_roles in share row exclusive mode`.execute(tx);
  return allRoles(tx);
}

/** Fields that are not given stay as they are. */
export function saveRole(db: Db, name: string, fields: Partial<RoleFields>, isNew: boolean): Promise<AgentRole> {
  return atomically(db, async (tx) => {
    const roles = await lockRoles(tx);
    const exists = roles.some((role) => role.name === name);
    if (isNew && exists) throw new Refusal('conflict', `name: there is a role ${name} already.`);
    if (!isNew && !exists) throw new Refusal('not_found', 'There is no such role.');
    if (isNew && roles.length >= MAX_ROLES)
      throw new Refusal('conflict', `The limit is ${MAX_ROLES} roles. Remove some first.`);
    await tx
      .insertInto('agentRoles')
      .values({ name, fields: JSON.stringify(fields) })
      .onConflict((conflict) =>
        conflict.column('name').doUpdateSet({ fields: sql`agent_roles.fields || excluded.fields` }),
      )
      .execute();
    return roleNamed(await allRoles(tx), name);
  });
}

export async function deleteRole(db: Db, name: string): Promise<void> {
  const { numDeletedRows } = await db.deleteFrom('agentRoles').where('name', '=', name).executeTakeFirst();
  if (!numDeletedRows && !BUILT_IN_ROLES.some((role) => role.name === name))
    throw new Refusal('not_found', 'There is no such role.');
}
