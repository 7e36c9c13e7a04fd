import { randomBytes } from 'node:crypto';
import type { Sealer } from '@muster/secrets';
import { sql } from 'kysely';
import { atomically, type Db } from '../database.ts';
import type { SealedColumn } from './sealed-columns.ts';

const BATCH_ROWS = 200;

const WRONG_KEY =
  'The encryption key is not the one that this database was sealed with. Bring back the earlier MUSTER_SECRET_KEY or secrets/secret-key. To change the key, or if it is lost, see `muster rotate-key --help`.';

/** How many values cannot be opened, by what they are. */
export type Unopened = Record<string, number>;

interface Batch {
  sealedIn: SealedColumn;
  values: { rowId: string; sealed: Buffer; context: string }[];
}

const fingerprintOf = (sealer: Sealer): string => sealer.fingerprint('encryption key');

// The cookies' names are made from the first key, and then outlast it, so that a rotation signs nobody out.
const firstRow = (sealer: Sealer) => ({
  keyFingerprint: fingerprintOf(sealer),
  cookieSuffix: sealer.fingerprint('cookie').slice(0, 8),
});

/** `muster backup` and `muster doctor` also look at databases that are not migrated yet. */
async function hasColumn(db: Db, table: string, column: string): Promise<boolean> {
  const { rows } =
    await sql`select from pg_attribute where attrelid = to_regclass(${table}) and attname = ${column}`.execute(db);
  return rows.length > 0;
}

/** The values as they were when it reached their table, whatever the caller writes there meanwhile. */
async function* sealedValues(tx: Db, columns: readonly SealedColumn[]): AsyncGenerator<Batch> {
  for (const sealedIn of columns) {
    const { table, column, contextOf } = sealedIn;
    if (!(await hasColumn(tx, table, column))) continue;
    const cursor = sql.raw(`sealed_${randomBytes(8).toString('hex')}`);
    await sql`declare ${cursor} cursor for select ctid::text as row_id, ${sql.ref(column)} as sealed_value, *
      from ${sql.table(table)} where ${sql.ref(column)} is not null`.execute(tx);
    for (;;) {
      const { rows } = await sql<{
        rowId: string;
        sealedValue: Buffer;
      }>`fetch ${sql.lit(BATCH_ROWS)} from ${cursor}`.execute(tx);
      if (!rows.length) break;
      yield {
        sealedIn,
        values: rows.map((row) => ({ rowId: row.rowId, sealed: row.sealedValue, context: contextOf(row) })),
      };
    }
  }
}

async function recordedFingerprint(db: Db): Promise<string | undefined> {
  if (!(await hasColumn(db, 'installation', 'key_fingerprint'))) return undefined;
  return (await db.selectFrom('installation').select('keyFingerprint').executeTakeFirst())?.keyFingerprint;
}

/** Where no key is recorded yet, it is one that opens something, or any if nothing is sealed. */
export async function isDatabaseKey(db: Db, sealer: Sealer, columns: readonly SealedColumn[]): Promise<boolean> {
  const recorded = await recordedFingerprint(db);
  if (recorded) return recorded === fingerprintOf(sealer);
  return atomically(db, async (tx) => {
    let isEmpty = true;
    for await (const { values } of sealedValues(tx, columns)) {
      if (values.some(({ sealed, context }) => sealer.tryOpen(sealed, context) !== undefined)) return true;
      isEmpty = false;
    }
    return isEmpty;
  });
}

/** Throws unless it is the database's key. The first start records it. */
export async function requireDatabaseKey(db: Db, sealer: Sealer, columns: readonly SealedColumn[]): Promise<void> {
  if (!(await recordedFingerprint(db)) && (await isDatabaseKey(db, sealer, columns)))
    await db
      .insertInto('installation')
      .values(firstRow(sealer))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  if ((await recordedFingerprint(db)) !== fingerprintOf(sealer)) throw new Error(WRONG_KEY);
}

export const cookieSuffixOf = async (db: Db): Promise<string> =>
  (await db.selectFrom('installation').select('cookieSuffix').executeTakeFirstOrThrow()).cookieSuffix;

/** What was sealed with a key that is lost, or that 0.1.0 once ran with, stays until it is entered again. */
export const unopenedBy = (db: Db, sealer: Sealer, columns: readonly SealedColumn[]): Promise<Unopened> =>
  atomically(db, async (tx) => {
    const unopened: Unopened = {};
    for await (const { sealedIn, values } of sealedValues(tx, columns))
      for (const { sealed, context } of values)
        if (sealer.tryOpen(sealed, context) === undefined)
          unopened[sealedIn.holds] = (unopened[sealedIn.holds] ?? 0) + 1;
    return unopened;
  });

/** A service that starts meanwhile waits for the transaction, and then checks its key against the new one. */
export async function lockKey(tx: Db): Promise<void> {
  await sql`lock table installation`.execute(tx);
}

/** Seals with `next` every value that one of the `earlier` keys opens, and makes it the database's key. Returns how many. */
export async function reseal(
  tx: Db,
  earlier: readonly Sealer[],
  next: Sealer,
  columns: readonly SealedColumn[],
): Promise<number> {
  let count = 0;
  for await (const { sealedIn, values } of sealedValues(tx, columns)) {
    const fresh = values.flatMap(({ rowId, sealed, context }) => {
      const text = earlier.map((sealer) => sealer.tryOpen(sealed, context)).find((opened) => opened !== undefined);
      return text === undefined ? [] : { rowId, sealed: next.seal(text, context) };
    });
    const { numAffectedRows } = await sql`
      update ${sql.table(sealedIn.table)} t set ${sql.ref(sealedIn.column)} = fresh.sealed
      from unnest(${fresh.map(({ rowId }) => rowId)}::tid[], ${fresh.map(({ sealed }) => sealed)}::bytea[]) fresh (row_id, sealed)
      where t.ctid = fresh.row_id`.execute(tx);
    if (Number(numAffectedRows) !== fresh.length) throw new Error(`The table ${sealedIn.table} was changed meanwhile.`);
    count += fresh.length;
  }
  await tx
    .insertInto('installation')
    .values({ ...firstRow(earlier[0] ?? next), keyFingerprint: fingerprintOf(next) })
    .onConflict((conflict) =>
      conflict.constraint('installation_pkey').doUpdateSet({ keyFingerprint: fingerprintOf(next) }),
    )
    .execute();
  return count;
}
