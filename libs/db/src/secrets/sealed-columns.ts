import type { Sealer } from '@muster/secrets';
import { sql } from 'kysely';
import type { Db } from '../database.ts';
import {
  bucketCredentials,
  type Credential,
  type CredentialLoader,
  gitCredentials,
  providerCredentials,
} from './credentials.ts';

/** A column that the encryption key seals. Rotating the key and masking both go by the list of these. */
export interface SealedColumn {
  table: string;
  column: string;
  /** For people. */
  holds: string;
  /** A value opens only in the context of its own row. */
  contextOf(row: object): string;
  /** What to mask. Null only where no turn, command or MCP server is ever given the value. */
  credentials: CredentialLoader | null;
  /** The table's other columns whose change changes what is to be masked. */
  alsoFrom?: readonly string[];
}

/** The platform's. `SEALED_COLUMNS` in `libs/features/lists/queries` has the features' too. */
export const SEALED = {
  provider: {
    table: 'providers',
    column: 'sealed_secrets',
    holds: "providers' secrets",
    // Sealed to their address, so changing the row cannot send them elsewhere.
    contextOf: ({ id, config }: { id: string; config: { baseUrl: string } }) => `provider ${id} ${config.baseUrl}`,
    credentials: providerCredentials,
    alsoFrom: ['config'],
  },
  gitCredential: {
    table: 'workspaces',
    column: 'sealed_credential',
    holds: 'git credentials',
    contextOf: ({ id }: { id: string }) => `git credential of ${id}`,
    credentials: gitCredentials,
  },
  webhook: {
    table: 'webhooks',
    column: 'sealed',
    holds: 'webhooks',
    contextOf: ({ id }: { id: string }) => `webhook ${id}`,
    credentials: null,
  },
  ssoSecret: {
    table: 'sso',
    column: 'sealed_secret',
    holds: 'the single sign-on secret',
    contextOf: () => 'sso client secret',
    credentials: null,
  },
  idempotentResponse: {
    table: 'idempotency_keys',
    column: 'sealed_response',
    holds: 'answers that are kept for idempotency keys',
    contextOf: ({ userId, route, key }: { userId: string; route: string; key: string }) =>
      JSON.stringify({ userId, route, key }),
    credentials: null,
  },
} satisfies Record<string, SealedColumn>;

/** Changes whenever `loadCredentials` would give something else. It takes one statement, and decrypts nothing. */
export async function digestOfCredentials(db: Db, columns: readonly SealedColumn[]): Promise<string> {
  const sums = columns
    .filter(({ credentials }) => credentials)
    .map(({ table, column, alsoFrom = [] }) => {
      const values = sql.join([column, ...alsoFrom].map((name) => sql.id(name)));
      return sql`(select sum(hashtextextended(nullif(concat(${values}), ''), 0)) from ${sql.id(table)})`;
    });
  const { rows } = await sql<{ digest: string }>`select array[${sql.join(sums)}]::text[]::text as digest`.execute(db);
  return rows[0]?.digest ?? '';
}

/** Every stored credential that is to be masked. */
export async function loadCredentials(
  db: Db,
  sealer: Sealer,
  columns: readonly SealedColumn[],
  env: NodeJS.ProcessEnv,
): Promise<Credential[]> {
  const loaded = [bucketCredentials(env)];
  for (const { credentials, contextOf } of columns) {
    if (!credentials) continue;
    loaded.push(
      await credentials({
        db,
        env,
        open: (sealed, row) => (sealed ? sealer.tryOpen(sealed, contextOf(row)) : undefined),
        openJson: (sealed, row) => (sealed ? sealer.tryOpenJson(sealed, contextOf(row)) : undefined),
      }),
    );
  }
  return loaded.flat();
}
