import { type Compilable, CompiledQuery, type RawBuilder, sql } from 'kysely';
import { hasOwnSession } from './connections.ts';
import { type Db, preparingPoolOf } from './database.ts';

type Parameter = string | number | Buffer | null;

/** Stands for a value that comes with each run. */
export type Value<Type> = RawBuilder<Type>;

type ValuesOf<Placeholders extends unknown[]> = {
  [At in keyof Placeholders]: Placeholders[At] extends Value<infer Type extends Parameter> ? Type : never;
};
type Build<Placeholders extends unknown[], Row> = (
  db: Db,
  ...values: Placeholders
) => Compilable<Row> | RawBuilder<Row>;

interface Statement {
  name: string;
  text: string;
  /** The names of its columns in a row, known from its first run. */
  keys?: string[];
}

let count = 0;

const camelCase = (name: string): string => name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());

/**
 * A statement of the turn's path, where building and planning would cost more than running. It is built once, and
 * planned once for each connection, so it must reach every row by a key. Inside a transaction, or behind a pooler, it is
 * planned as usual.
 */
export function prepared<Placeholders extends unknown[], Row>(
  build: Build<Placeholders, Row>,
): (db: Db, ...values: ValuesOf<Placeholders>) => Promise<Row[]> {
  let statement: Statement | undefined;
  return async (db, ...values) => {
    statement ??= { name: `muster_${++count}`, text: compile(db, build, values.length) };
    const pool = preparingPoolOf(db);
    if (!pool) return (await db.executeQuery<Row>(CompiledQuery.raw(statement.text, values))).rows;
    const client = await pool.connect();
    try {
      const { text } = statement;
      const name = hasOwnSession(client) ? statement.name : undefined;
      const { rows, fields } = await client.query<unknown[], unknown[]>({ name, text, values, rowMode: 'array' });
      statement.keys ??= fields.map((field) => camelCase(field.name));
      return toRows<Row>(statement.keys, rows);
    } finally {
      client.release();
    }
  };
}

function toRows<Row>(keys: readonly string[], lists: readonly unknown[][]): Row[] {
  return lists.map((cells) => {
    const row: Record<string, unknown> = {};
    for (const [at, key] of keys.entries()) row[key] = cells[at];
    return row as Row;
  });
}

function compile<Placeholders extends unknown[], Row>(db: Db, build: Build<Placeholders, Row>, arity: number): string {
  const placeholders = Array.from({ length: arity }, (_, at) => sql.raw(`$${at + 1}`)) as Placeholders;
  const compiled = build(db, ...placeholders).compile(db);
  if (compiled.parameters.length) throw new Error(`A prepared statement has a value of its own: ${compiled.sql}`);
  return compiled.sql;
}

function asCell(value: unknown): unknown {
  if (value instanceof Buffer) return `\\x${value.toString('hex')}`;
  return typeof value === 'string' ? value.toWellFormed() : value;
}

/** A row for `json_populate_record`, with its fields named as the columns are. Like the driver, it mends half an emoji. */
export const asJsonRow = (row: object): string =>
  JSON.stringify(
    Object.fromEntries(
      Object.entries(row).map(([name, value]) => [
        name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
        asCell(value),
      ]),
    ),
  );
