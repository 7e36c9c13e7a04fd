import { appliedMigrations, type Db, OTHER_CLIENTS, openDatabase, type Unopened } from '@muster/db';
import { sql } from 'kysely';

// These are asked of databases of other versions of Muster too, so they name only what every version has.

export interface DatabaseFacts {
  major: number;
  minor: number;
  /** Whosever they are. */
  tables: number;
  otherClients: number;
  migrations: string[];
}

export async function withDatabase<Result>(url: string, work: (db: Db) => Promise<Result>): Promise<Result> {
  const db = openDatabase(url, () => {});
  try {
    return await work(db);
  } finally {
    await db.destroy();
  }
}

export async function factsOf(db: Db): Promise<DatabaseFacts> {
  const { rows } = await sql<{ version: number; tables: number; otherClients: number }>`
    select current_setting('server_version_num')::int as version,
      (select count(*) from pg_tables where schemaname = 'public') as tables,
      (select count(*) from ${OTHER_CLIENTS}) as other_clients`.execute(db);
  const { version = 0, tables = 0, otherClients = 0 } = rows[0] ?? {};
  const major = Math.floor(version / 10_000);
  const minor = version % 10_000;
  return { major, minor, tables, otherClients, migrations: await appliedMigrations(db) };
}

export const describeUnopened = (unopened: Unopened): string =>
  Object.entries(unopened)
    .map(([what, count]) => `${what} (${count})`)
    .join(', ');
