import { batched, prepared, type Value } from '@muster/db';
import { sql } from 'kysely';

const peersOf = prepared(
  (_, asked: Value<string>) => sql<{ id: string | null }>`
    select (
      select other.id from sessions own, lateral (
        select id from sessions where workspace_id = own.workspace_id and id <> own.id
          and parent_id is null and agent is null and not archived
          and (visibility = 'workspace' or (own.visibility = 'private' and user_id = a.user_id)) limit 1) other
      where own.id = a.session_id) as id
    from rows from (json_to_recordset(${asked}) as ("sessionId" uuid, "userId" uuid)) with ordinality as a(session_id, user_id, place)
    order by place`,
);

/** Some other session in the workspace that this one could message for a person. A first step waits for it. */
export const findAnyPeer = batched({
  run: async (db, asked: readonly { sessionId: string; userId: string }[]) =>
    (await peersOf(db, JSON.stringify(asked))).map(({ id }) => id ?? undefined),
});
