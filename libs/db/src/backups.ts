import { type RawBuilder, sql } from 'kysely';
import { type Db, hasTable } from './database.ts';

/** The two keys of an advisory lock. */
const LOCK = sql`1836413812, 1`;

/** While this is true, nothing may remove the files of a deleted session: the backup's dump may still have the session. */
export const IS_BACKING_UP = sql<boolean>`exists (select from pg_locks
  where locktype = 'advisory' and (classid::int8, objid::int8, objsubid) = (${LOCK}, 2)
    and database = (select oid from pg_database where datname = current_database()))`;

export const isBackingUp = async (db: Db): Promise<boolean> =>
  (await sql`select where ${IS_BACKING_UP}`.execute(db)).rows.length > 0;

/** The lock is a session's, so it ends with this process, and `db` must not be behind a pooler. `isHeld` tells whether it has lasted. */
export const whileBackingUp = <Result>(
  db: Db,
  work: (isHeld: () => Promise<boolean>) => Promise<Result>,
): Promise<Result> =>
  db.connection().execute(async (session) => {
    await sql`set idle_session_timeout = 0; select pg_advisory_lock_shared(${LOCK})`.execute(session);
    const succeeds = (statement: RawBuilder<unknown>): Promise<boolean> =>
      statement.execute(session).then(
        () => true,
        () => false,
      );
    try {
      return await work(() => succeeds(sql`select 1`));
    } finally {
      // If the connection has broken, the lock went with it.
      await succeeds(sql`select pg_advisory_unlock_shared(${LOCK})`);
    }
  });

/** A restore makes this table along with the others, and drops it once no open turn can go on. */
export const UNFINISHED_RESTORE = 'unfinished_restore';

export async function requireFinishedRestore(db: Db): Promise<void> {
  if (await hasTable(db, UNFINISHED_RESTORE))
    throw new Error('A restore into this database was cut short. Run `muster restore FILE --force` again.');
}
