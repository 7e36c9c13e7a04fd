import { sql } from 'kysely';
import type { Db } from '../database.ts';
import { prepared, type Value } from '../prepared.ts';
import { LOAD_PAGE, type PageRow, pageAfter, type RowPage, toRowPage } from './events.ts';

const KEPT_DAYS = 30;

/** What a worker has folded of a session's log, up to `seq`. Only a worker of the same version can read `state`. */
export interface Checkpoint {
  seq: number;
  state: Buffer;
}

/** What a worker reads first: the checkpoint if there is one, and the first page of what follows. */
export interface LogStart extends RowPage {
  checkpoint?: Checkpoint | undefined;
}

const logStart = prepared(
  (_, sessionId: Value<string>, version: Value<string>) =>
    sql<PageRow & { state: Buffer | null }>`
      with checkpoint as (select seq, state from checkpoints where session_id = ${sessionId} and version = ${version})
      select seq, null as version, null as payload, state from checkpoint
      union all
      select *, null from (${pageAfter(
        sessionId,
        sql`coalesce((select seq from checkpoint), 0)`,
        sql.lit(LOAD_PAGE.events + 1),
        sql.lit(LOAD_PAGE.bytes),
      )}) page
      order by seq`,
);

export async function readLogStart(db: Db, sessionId: string, version: string): Promise<LogStart> {
  const rows = await logStart(db, sessionId, version);
  const [first] = rows;
  const checkpoint = first?.state ? { seq: first.seq, state: first.state } : undefined;
  return { checkpoint, ...toRowPage(checkpoint ? rows.slice(1) : rows, LOAD_PAGE.events) };
}

/** The log never changes, so a checkpoint is right whoever has the session by now. */
export async function saveCheckpoint(
  db: Db,
  sessionId: string,
  version: string,
  { seq, state }: Checkpoint,
): Promise<void> {
  await sql`
    insert into checkpoints (session_id, version, seq, state)
    select id, ${version}, ${seq}, ${state} from sessions where id = ${sessionId}
    on conflict (session_id) do update
      set version = excluded.version, seq = excluded.seq, state = excluded.state, made_at = now()`.execute(db);
}

/** Most sessions are never taken up again, and after an upgrade no worker can read theirs. */
export async function deleteOldCheckpoints(db: Db): Promise<number> {
  const { numAffectedRows } = await sql`
    delete from checkpoints where made_at < now() - make_interval(days => ${KEPT_DAYS})`.execute(db);
  return Number(numAffectedRows);
}
