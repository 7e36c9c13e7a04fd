import { atomically, type Db } from '@muster/db';
import { sql } from 'kysely';
import { deleting } from './discards.ts';

export async function busySessions(db: Db, workspaceId: string): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    select distinct s.id from turns t join sessions s on s.id = t.session_id
    where t.end_seq is null and s.workspace_id = ${workspaceId}`.execute(db);
  return rows.map(({ id }) => id);
}

/** The rest goes by foreign keys. `deleteMore` removes what those would not. The files are noted for a runner to remove. */
export const deleteWorkspace = (db: Db, id: string, deleteMore: (tx: Db) => Promise<void>): Promise<void> =>
  atomically(db, async (tx) => {
    // A run that is starting holds its schedule and then needs the workspace, so the two are locked in that order.
    await deleteMore(tx);
    // Whoever is adding a session or anything else to it is waited for, and later ones find it gone.
    const { rows } = await sql`select from workspaces where id = ${id} for update`.execute(tx);
    if (!rows.length) return;
    await deleteMore(tx);
    await deleting(sql`select id from sessions where workspace_id = ${id} and parent_id is null`).execute(tx);
    await sql`
      with gone as (delete from workspaces where id = ${id} returning id, name, settings->>'label' as label),
        named as (insert into deleted_workspaces select * from gone),
        untold as (delete from notifications where data->>'workspaceId' = ${id}::uuid::text)
      insert into discards (session_id, copy_id, workspace_id) select id, id, id from gone`.execute(tx);
  });
