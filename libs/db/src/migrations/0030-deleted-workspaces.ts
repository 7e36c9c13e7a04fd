import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- What the ledger still calls a workspace, and bills it to.
    create table deleted_workspaces (id uuid primary key, name text not null, label text);
    create view billed_workspaces as
      select id, name, settings->>'label' as label from workspaces union all select id, name, label from deleted_workspaces;

    -- A deleted schedule's row outlives its workspace, for its name in the ledger.
    alter table schedules
      alter workspace_id drop not null,
      drop constraint schedules_workspace_id_fkey,
      add foreign key (workspace_id) references workspaces on delete set null,
      add check (workspace_id is not null or removed_at is not null);

    -- A row whose session_id is its workspace_id stands for the workspace's own files.
    alter table discards add workspace_id uuid;
    create index on discards (workspace_id);
  `.execute(db);
}
