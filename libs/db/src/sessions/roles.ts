import { type AgentRole, DEFAULT_ROLE, Refusal } from '@muster/contracts';
import { BUILT_IN_ROLES, PLAIN_ROLE } from '@muster/policy';
import type { Db } from '../database.ts';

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
