import { type AgentRole, DEFAULT_ROLE, MAX_ROLES, Refusal, type RoleFields } from '@muster/contracts';
import { atomically, type Db } from '@muster/db';
import { sql } from 'kysely';
import { BUILT_IN_ROLES, PLAIN_ROLE } from '../rules/roles.ts';

/** The built-in ones with the team's changes, and then the team's own. */
export async function allRoles(db: Db): Promise<AgentRole[]> {
  const rows = new Map(
    (await db.selectFrom('agentRoles').selectAll().orderBy('name').execute()).map((row) => [row.name, row.fields]),
  );
  const builtIn = BUILT_IN_ROLES.map(
    (role): AgentRole => (rows.has(role.name) ? { ...role, ...rows.get(role.name), origin: 'changed' } : role),
  );
  const own = [...rows].filter(([name]) => !builtIn.some((role) => role.name === name));
  return [
    ...builtIn,
    ...own.map(
      ([name, fields]): AgentRole => ({ name, description: '', prompt: '', ...PLAIN_ROLE, ...fields, origin: 'team' }),
    ),
  ];
}

/** A role that is gone is refused, since the default could do more than it might. */
export function roleNamed(roles: readonly AgentRole[], name: string | null | undefined, field = 'role'): AgentRole {
  const role = roles.find((one) => one.name === (name ?? DEFAULT_ROLE));
  if (role) return role;
  throw new Refusal(
    'invalid_request',
    `${field}: there is no role ${name}. There is: ${roles.map((one) => one.name).join(', ')}.`,
  );
}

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
