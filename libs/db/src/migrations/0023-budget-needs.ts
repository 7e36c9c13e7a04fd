import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`alter table budgets add needed_usd numeric, add needed_at timestamptz`.execute(db);
}
