import type { BlobStore } from '@muster/blobs';
import { sql } from 'kysely';
import type { Db } from '../database.ts';

/** Each folder in these is named after a session, a working copy or a workspace. */
const OWNED = ['sessions', 'snapshots', 'bases'];
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const BATCH = 1000;

/** The ids that have blobs, in batches. */
export async function* ownersIn(store: BlobStore): AsyncGenerator<{ prefix: string; ids: string[] }> {
  for (const prefix of OWNED) {
    const ids: string[] = [];
    for await (const name of store.folders(prefix))
      if (UUID.test(name) && ids.push(name) === BATCH) yield { prefix, ids: ids.splice(0) };
    if (ids.length) yield { prefix, ids };
  }
}

/** Those that are the id of no session, working copy or workspace. */
export async function unknownAmong(db: Db, ids: readonly string[]): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    select id from unnest(${ids}::uuid[]) given(id)
    where not exists (select from sessions s where s.id = given.id)
      and not exists (select from workspaces w where w.id = given.id)
      and not exists (select from sessions s where s.copy_id = given.id)`.execute(db);
  return rows.map(({ id }) => id);
}
