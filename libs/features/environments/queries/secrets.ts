import { Refusal } from '@muster/contracts';
import type { Policies, SealedColumn, Sealer } from '@muster/db';
import { atomically, type Db, lockName } from '@muster/db';
import { sql } from 'kysely';
import type { Secret } from '../contract/environments.ts';
import { ENVIRONMENT_LIMITS } from '../contract/values.ts';

interface OpenSecret extends Pick<Secret, 'name' | 'commands'> {
  workspaceId: string;
  value: string;
}

const SHOWN = ['name', 'commands', 'updatedAt'] as const;
// Changes are announced, so this matters only if that message is lost.
const FRESH_MS = 5000;

const contextOf = ({ workspaceId, name }: { workspaceId: string; name: string }): string =>
  `secret ${name} of ${workspaceId}`;

const allSecrets = (db: Db) =>
  db.selectFrom('workspaceSecrets').select(['workspaceId', 'name', 'commands', 'sealed']).orderBy('name').execute();

export const SEALED_WORKSPACE_SECRETS: SealedColumn = {
  table: 'workspace_secrets',
  column: 'sealed',
  holds: "workspaces' secrets",
  contextOf,
  credentials: async ({ db, open }) =>
    (await allSecrets(db)).flatMap((row) => {
      const value = open(row.sealed, row);
      return value === undefined ? [] : { workspaceId: row.workspaceId, value };
    }),
};

export const listSecrets = (db: Db, workspaceId: string): Promise<Secret[]> =>
  db.selectFrom('workspaceSecrets').select(SHOWN).where('workspaceId', '=', workspaceId).orderBy('name').execute();

export const findSecret = async (db: Db, workspaceId: string, name: string): Promise<Secret | undefined> =>
  (await listSecrets(db, workspaceId)).find((secret) => secret.name === name);

export const lockSecrets = (tx: Db, workspaceId: string): Promise<void> => lockName(tx, `secrets of ${workspaceId}`);

export function putSecret(db: Db, sealer: Sealer, { value, ...secret }: OpenSecret): Promise<Secret> {
  const sealed = sealer.seal(value, contextOf(secret));
  return atomically(db, async (tx) => {
    await lockSecrets(tx, secret.workspaceId);
    const others = (await listSecrets(tx, secret.workspaceId)).filter(({ name }) => name !== secret.name);
    if (others.length >= ENVIRONMENT_LIMITS.secrets)
      throw new Refusal('invalid_request', `A workspace has ${ENVIRONMENT_LIMITS.secrets} secrets at most.`);
    return tx
      .insertInto('workspaceSecrets')
      .values({ ...secret, sealed })
      .onConflict((on) =>
        on.columns(['workspaceId', 'name']).doUpdateSet({ sealed, commands: secret.commands, updatedAt: sql`now()` }),
      )
      .returning(SHOWN)
      .executeTakeFirstOrThrow();
  });
}

export async function deleteSecret(db: Db, workspaceId: string, name: string): Promise<boolean> {
  const query = db.deleteFrom('workspaceSecrets').where((eb) => eb.and({ workspaceId, name }));
  return (await query.executeTakeFirst()).numDeletedRows > 0n;
}

/** Those of every workspace. One that was stored under another key is left out. */
async function openAllSecrets(db: Db, sealer: Sealer): Promise<OpenSecret[]> {
  return (await allSecrets(db)).flatMap(({ sealed, ...secret }) => {
    const value = sealer.tryOpen(sealed, contextOf(secret));
    return value === undefined ? [] : { ...secret, value };
  });
}

export const secretsOfWorkspace = async (policies: Policies, workspaceId: string): Promise<OpenSecret[]> =>
  (await policies.cached(openAllSecrets, FRESH_MS)).filter((secret) => secret.workspaceId === workspaceId);
