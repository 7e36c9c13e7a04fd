import { migrate, openDatabase, provisionRoles, roleOf } from '@muster/db';
import pg from 'pg';

export const TEMPLATE = 'muster_template';

export async function runSql<Row extends object>(url: string, text: string): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query<Row>(text)).rows;
  } finally {
    await client.end();
  }
}

export function urlOf(serverUrl: string, database: string): string {
  const url = new URL(serverUrl);
  url.pathname = database;
  return url.href;
}

/** A test sees a broken connection as a query that fails. */
export const ignoreIdleErrors = (): void => {};

/** A test's process can stand still for seconds on a busy machine, and no test of a query is about that. */
export const TEST_TIMEOUTS = { connectMs: 120_000, idleInTransactionMs: 120_000 };

/** Makes the migrated database that tests clone. The server must be one that is thrown away, since this turns its syncs off. */
export async function createTemplate(serverUrl: string): Promise<void> {
  for (const statement of ['alter system set fsync = off', 'select pg_reload_conf()', `create database ${TEMPLATE}`])
    await runSql(serverUrl, statement);
  const db = openDatabase(urlOf(serverUrl, TEMPLATE), ignoreIdleErrors, 'wait', TEST_TIMEOUTS);
  try {
    await migrate(db);
    await provisionRoles(db, (service) => ({
      role: roleOf(service),
      password: new URL(serverUrl).password,
      isGenerated: true,
    }));
  } finally {
    await db.destroy();
  }
}
