import type { Db } from '@muster/db';
import { sql } from 'kysely';

/** Some other session in the workspace that this one could message for a person. */
export async function findAnyPeer(db: Db, sessionId: string, userId: string): Promise<string | undefined> {
  const { rows } = await sql<{ id: string }>`
    select other.id from sessions own join sessions other on other.workspace_id = own.workspace_id and other.id <> own.id
    where own.id = ${sessionId} and other.parent_id is null and other.agent is null and not other.archived
      and (other.visibility = 'workspace' or (own.visibility = 'private' and other.user_id = ${userId}))
    limit 1`.execute(db);
  return rows[0]?.id;
}
