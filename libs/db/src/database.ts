import { channel } from 'node:diagnostics_channel';
import { codeOf, FAULT_POINTS } from '@muster/contracts';
import { CamelCasePlugin, type Dialect, Kysely, sql } from 'kysely';
import pg from 'pg';
import { dialectOf, hasOwnSession, type ServerSettings, setUpSession } from './connections.ts';
import type { Schema } from './schema.ts';
import { StallWatch, stalled } from './stall-watch.ts';

const { builtins, getTypeParser } = pg.types;
const parseTime: (text: string) => Date = getTypeParser(builtins.TIMESTAMPTZ);

/** What work does while Postgres is stalled: it waits, or fails so that someone who is waiting hears of it. */
export type WhenStalled = 'wait' | 'fail';

// A plan that is kept must suit the tables however they grow, so it may only follow keys.
const BY_KEYS: ServerSettings = {
  plan_cache_mode: 'force_generic_plan',
  ...Object.fromEntries(
    ['seqscan', 'bitmapscan', 'hashjoin', 'mergejoin', 'memoize'].map((kind) => [`enable_${kind}`, 'off']),
  ),
};

// Compiling a query would take longer than any of Muster's runs.
const NO_JIT: ServerSettings = { jit: 'off' };

type Pool = pg.Pool | StallWatch;

class Database extends Kysely<Schema> {
  constructor(
    dialect: Dialect,
    readonly preparing: Pool,
  ) {
    super({
      dialect,
      plugins: [new CamelCasePlugin({ maintainNestedObjectKeys: true })],
    });
  }

  override async destroy(): Promise<void> {
    await Promise.all([super.destroy(), this.preparing.end()]);
  }
}

/** The pools, or a transaction. The value is its token for injection. */
export type Db = Kysely<Schema>;
export const Db = Database;

/** The connections that keep plans. A transaction has none. */
export const preparingPoolOf = (db: Db): Pool | undefined => (db instanceof Database ? db.preparing : undefined);

/** Whether a pooler, such as PgBouncer, stands between this process and Postgres. */
export async function isBehindPooler(db: Db): Promise<boolean> {
  const client = await preparingPoolOf(db)?.connect();
  client?.release();
  return client !== undefined && !hasOwnSession(client);
}

const TIMEOUTS = { connectMs: 10_000, idleInTransactionMs: 5000 };

export function openDatabase(
  url: string,
  onError: (error: Error) => void,
  whenStalled: WhenStalled = 'wait',
  timeouts = TIMEOUTS,
): Db {
  const types = new pg.TypeOverrides();
  types.setTypeParser(builtins.TIMESTAMPTZ, (text) => parseTime(text).toISOString());
  types.setTypeParser(builtins.DATE, (text) => text);
  types.setTypeParser(builtins.INT8, Number);
  function openPool(max: number, settings: ServerSettings): Pool {
    const pool = new pg.Pool({
      connectionString: url,
      application_name: 'muster',
      types,
      max,
      idleTimeoutMillis: 60_000,
      connectionTimeoutMillis: timeouts.connectMs,
      keepAlive: true,
      // The system would take two hours to find that a server has gone without a word.
      keepAliveInitialDelayMillis: 10_000,
      onConnect: (client) => setUpSession(client, settings),
    });
    pool.on('error', onError);
    // A connection that breaks while it is lent out fails its query. Without a listener it would also end the process.
    pool.on('connect', (client) => client.on('error', () => {}));
    return whenStalled === 'fail' ? new StallWatch(pool) : pool;
  }

  // A process that is paused inside a transaction must not keep its locks.
  const inTransactions = { ...NO_JIT, idle_in_transaction_session_timeout: timeouts.idleInTransactionMs };
  return new Database(dialectOf({ pool: openPool(8, NO_JIT) }, inTransactions), openPool(8, { ...NO_JIT, ...BY_KEYS }));
}

/** A Postgres that has stalled is as much away as one that is down. */
export async function ping(db: Db, timeoutMs: number): Promise<void> {
  const { promise: late, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(stalled()), timeoutMs);
  await Promise.race([sql`select 1`.execute(db), late]).finally(() => clearTimeout(timer));
}

export const faultPoints = channel(FAULT_POINTS);

/** Joins the caller's transaction if there is one. */
export async function atomically<Result>(db: Db, work: (tx: Db) => Promise<Result>): Promise<Result> {
  if (db.isTransaction) return work(db);
  const result = await db.transaction().execute((tx) => work(tx).finally(() => faultPoints.publish('before commit')));
  faultPoints.publish('after commit');
  return result;
}

/** Whoever else locks that name waits until the transaction ends. */
export async function lockName(tx: Db, name: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtextextended(${name}, 0))`.execute(tx);
}

/** Whoever else changes that row waits until the transaction ends. */
export async function lockRow(tx: Db, table: string, id: string): Promise<void> {
  await sql`select from ${sql.table(table)} where id = ${id} for no key update`.execute(tx);
}

/** Unlike `to_regclass`, this sees what was committed while its transaction waited for a lock. */
export async function hasTable(db: Db, name: string): Promise<boolean> {
  const { rows } = await sql`
    select from pg_tables where tablename = ${name} and schemaname = any(current_schemas(false))`.execute(db);
  return rows.length > 0;
}

// Socket errors, and SQLSTATE classes 08 (connection), 53 (resources) and 57P (shutdown).
const AWAY_CODE = /^(ECONN|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|08|53|57P)/;
// The driver gives these no code.
const AWAY_MESSAGE = /^(Connection terminated|timeout exceeded when trying to connect|Client has encountered)/;

export const isDatabaseAway = (error: unknown): boolean =>
  error instanceof Error && (AWAY_CODE.test(codeOf(error) ?? '') || AWAY_MESSAGE.test(error.message));

export const isDatabaseFull = (error: unknown): boolean => codeOf(error) === '53100';

export const isNotPermitted = (error: unknown): boolean => codeOf(error) === '42501';

export const isReferenceGone = (error: unknown): boolean => codeOf(error) === '23503';

export const isTaken = (error: unknown): boolean => codeOf(error) === '23505';
