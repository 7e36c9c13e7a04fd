import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  PostgresAdapter,
  PostgresDialect,
  type PostgresDialectConfig,
  PostgresDriver,
  type TransactionSettings,
} from 'kysely';
import type pg from 'pg';

// A pooler such as PgBouncer refuses options at a connection's start, and may give each transaction another session of
// Postgres. So what must hold is set for each transaction, and only what saves time is left in a session.

export type ServerSettings = Record<string, string | number>;

const withOwnSession = new WeakSet<pg.ClientBase>();

/** False behind a pooler, where nothing may be left in a session: no setting, prepared statement or lock. */
export const hasOwnSession = (client: pg.ClientBase): boolean => withOwnSession.has(client);

/** Postgres tells a new client the id of its process. A pooler has none to tell, and makes one up. */
export async function setUpSession(client: pg.ClientBase, settings: ServerSettings): Promise<void> {
  const { rowCount } = await client.query(
    'select set_config(key, value, false) from json_each_text($1) where pg_backend_pid() = $2::bigint',
    [JSON.stringify(settings), 'processID' in client ? client.processID : null],
  );
  if (rowCount) withOwnSession.add(client);
}

class Driver extends PostgresDriver {
  constructor(
    config: PostgresDialectConfig,
    private readonly setLocally: string,
  ) {
    super(config);
  }

  /** In one message, so that no pause of this process can fall between the beginning and the settings. */
  override async beginTransaction(
    connection: DatabaseConnection,
    { isolationLevel, accessMode }: TransactionSettings,
  ): Promise<void> {
    const isolation = isolationLevel ? `isolation level ${isolationLevel}` : '';
    await connection.executeQuery(CompiledQuery.raw(`begin ${isolation} ${accessMode ?? ''}; ${this.setLocally}`));
  }
}

/** Kysely's lock on migrations is a session's. `migrate` takes one that is its transaction's. */
class Adapter extends PostgresAdapter {
  override async acquireMigrationLock(): Promise<void> {}
  override async releaseMigrationLock(): Promise<void> {}
}

/** `settings` hold in each transaction. */
export function dialectOf(config: PostgresDialectConfig, settings: ServerSettings): Dialect {
  const setLocally = Object.entries(settings).map(([name, value]) => `set local ${name} = ${value}`);
  return Object.assign(new PostgresDialect(config), {
    createDriver: () => new Driver(config, setLocally.join('; ')),
    createAdapter: () => new Adapter(),
  });
}
