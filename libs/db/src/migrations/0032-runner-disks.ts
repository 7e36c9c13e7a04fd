import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- The data folder of the runner that has the copy, or last had it.
    alter table working_copies add disk uuid;

    -- The runner of a copy that has been released.
    insert into dead_runners (id, recorded_at) values ('00000000-0000-0000-0000-000000000000', 'epoch');
  `.execute(db);
}
