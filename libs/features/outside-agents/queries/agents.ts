import { randomUUIDv7 } from 'node:crypto';
import { Refusal } from '@muster/contracts';
import type { SealedColumn, Sealer } from '@muster/db';
import { atomically, credentialsOf, type Db, secretsAmong } from '@muster/db';
import { sql } from 'kysely';
import type { NewAgent, OutsideAgent } from '../contract/outside.ts';
import { type AgentAccess, OUTSIDE_LIMITS } from '../contract/values.ts';

const USUAL = { preset: null, command: '', args: [], allowedHosts: [], writesThroughHost: false, envNames: [] };

const contextOf = ({ id }: { id: string }): string => `outside agent ${id}`;

export const SEALED_AGENT_VARIABLES: SealedColumn = {
  table: 'outside_agents',
  column: 'sealed_env',
  holds: "outside agents' variables",
  contextOf,
  credentials: async ({ db, openJson }) => {
    const agents = await db.selectFrom('outsideAgents').select(['id', 'sealedEnv']).execute();
    return agents.flatMap((row) => credentialsOf({}, secretsAmong(openJson(row.sealedEnv, row) ?? {})));
  },
};

/** Undefined if it was stored under another key. */
function openAgentEnv(
  sealer: Sealer,
  { id, sealedEnv }: { id: string; sealedEnv: Buffer | null },
): Record<string, string> | undefined {
  return sealedEnv ? sealer.tryOpenJson(sealedEnv, contextOf({ id })) : {};
}

export async function allAgents(db: Db): Promise<OutsideAgent[]> {
  const rows = await db.selectFrom('outsideAgents').select(['name', 'fields']).orderBy('name').execute();
  return rows.map(({ name, fields }) => ({ name, ...USUAL, ...fields }));
}

export async function openAgent(
  db: Db,
  sealer: Sealer,
  name: string,
  userId: string,
): Promise<AgentAccess | { problem: string }> {
  const row = await db.selectFrom('outsideAgents').selectAll().where('name', '=', name).executeTakeFirst();
  if (!row) return { problem: `There is no outside agent ${name}. An admin registers them.` };
  const { envNames: _, ...fields } = row.fields;
  const env = openAgentEnv(sealer, row);
  return env
    ? { id: row.id, name, ...fields, env, userId, signInKey: sealer.fingerprint(`sign-in ${row.id} ${userId}`) }
    : { problem: `The variables of ${name} were stored under another key. An admin has to give them again.` };
}

/** Fields that are not given stay as they are. */
export function saveAgent(
  db: Db,
  sealer: Sealer,
  name: string,
  { env, ...changes }: Omit<NewAgent, 'name'>,
  isNew: boolean,
): Promise<OutsideAgent> {
  return atomically(db, async (tx) => {
    await lockAgents(tx);
    const rows = await tx.selectFrom('outsideAgents').selectAll().execute();
    const known = rows.find((row) => row.name === name);
    if (isNew && known) throw new Refusal('conflict', `name: there is an agent ${name} already.`);
    if (!isNew && !known) throw new Refusal('not_found', 'There is no such agent.');
    if (isNew && rows.length >= OUTSIDE_LIMITS.agents)
      throw new Refusal('conflict', `The limit is ${OUTSIDE_LIMITS.agents} agents. Remove some first.`);
    const id = known?.id ?? randomUUIDv7();
    const fields = { ...USUAL, ...known?.fields, ...changes, ...(env && { envNames: Object.keys(env) }) };
    const values = {
      fields: JSON.stringify(fields),
      sealedEnv: env ? sealer.seal(JSON.stringify(env), contextOf({ id })) : (known?.sealedEnv ?? null),
    };
    await tx
      .insertInto('outsideAgents')
      .values({ id, name, ...values })
      .onConflict((conflict) => conflict.column('id').doUpdateSet(values))
      .execute();
    return { name, ...fields };
  });
}

export async function lockAgents(tx: Db): Promise<void> {
  await sql`lock outside_agents in share row exclusive mode`.execute(tx);
}

/** Returns its id. */
export async function deleteAgent(db: Db, name: string): Promise<string> {
  const row = await db.deleteFrom('outsideAgents').where('name', '=', name).returning('id').executeTakeFirst();
  if (!row) throw new Refusal('not_found', 'There is no such agent.');
  return row.id;
}
