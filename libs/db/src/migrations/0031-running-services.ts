import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table running_services (
      id uuid primary key,
      service text not null,
      host text not null,
      seen_at timestamptz not null
    );

    -- Services of 0.1.0 start on any database that lists all of their migrations under this name.
    create view kysely_migration as select * from muster_migrations where name > '0013'`.execute(db);
}
