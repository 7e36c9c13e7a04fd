import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    alter table workers
      add nats_server text,
      add is_gone boolean not null default false;

    -- The replica of each service that does the background work which one is enough for.
    create table leaders (
      service text primary key,
      holder uuid,
      held_until timestamptz not null default '-infinity'
    );
    insert into leaders (service) values ('gateway'), ('agent-worker')`.execute(db);
}
