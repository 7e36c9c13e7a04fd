import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table blob_store (
      only_row boolean primary key default true check (only_row),
      installation_id uuid not null default gen_random_uuid(),
      -- 'folder', or a bucket's s3:// address. Null until a service has started.
      place text,
      -- How often unused blobs have been collected. The store has the same count.
      collections integer not null default 0
    );
    insert into blob_store (place) values ((select 'folder' from workspaces limit 1));
  `.execute(db);
}
