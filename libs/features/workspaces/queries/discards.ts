import { Refusal, type Source } from '@muster/contracts';
import { atomically, COPY_ID, type Db, familyOf, IS_BACKING_UP, lockOpenTurns, unknownAmong } from '@muster/db';
import { type RawBuilder, sql } from 'kysely';

export interface Discard {
  sessionId: string;
  copyId: string;
  /** The session stays, and its copy is only reduced to its snapshots. */
  onlyIgnored: boolean;
  /** Both ids are a deleted workspace's, and what its sessions shared goes. */
  isWorkspace: boolean;
  /** For the copy of a workspace that goes on. */
  source: Source | null;
}

/** Deletes root sessions with their children. The files are noted in the same statement, so that no crash leaves them behind. */
export const deleting = (roots: RawBuilder<unknown>): RawBuilder<unknown> => sql`
  with roots as materialized (${roots}), gone as (delete from sessions where id in (select id from roots) returning id), noted as (
    insert into discards (session_id, copy_id, workspace_id)
    select s.id, ${COPY_ID}, w.id from sessions s join workspaces w on w.id = s.workspace_id
    where s.id = any(array(select id from roots) || array(select id from sessions where parent_id is not null and ancestors && array(select id from roots)))
    on conflict (session_id) do update set only_ignored = false, due_at = now(), workspace_id = excluded.workspace_id)
  select id from gone`;

export function deleteSession(db: Db, sessionId: string): Promise<void> {
  return atomically(db, async (tx) => {
    const { rows } = await sql<{ id: string }>`select * from ${familyOf(sessionId)} family(id)`.execute(tx);
    for (const { id } of rows) {
      const open = (await lockOpenTurns(tx, id)).find(({ isHeld }) => !isHeld);
      const where = id === sessionId ? '' : ` of its child ${id}`;
      if (open)
        throw new Refusal(
          'session_busy',
          `Turn ${open.id}${where} is ${open.status}. Stop it, and then delete the session.`,
        );
    }
    await deleting(sql`select ${sessionId}::uuid as id`).execute(tx);
  });
}

/**
 * Takes one that is due, removals first, and a workspace's only after its sessions'. Unless it is finished within `seconds`, it is due again. An eviction may fail
 * for good, as where a copy cannot be kept whole, so its pause doubles up to about a thousand times that.
 */
export async function takeDiscard(db: Db, seconds: number): Promise<Discard | undefined> {
  const { rows } = await sql<Discard>`
    update discards set tries = tries + 1,
      due_at = now() + make_interval(secs => ${seconds}) * case when only_ignored then 2 ^ least(tries, 10) else 1 end
    where session_id = (
      select session_id from discards d where due_at <= now() and not ${IS_BACKING_UP} and (session_id is distinct from workspace_id
        or not exists (select from discards where workspace_id = d.workspace_id and session_id <> d.session_id))
      order by only_ignored, due_at limit 1 for update skip locked)
    returning session_id, copy_id, only_ignored, session_id is not distinct from workspace_id as is_workspace,
      (select source from workspaces where id = copy_id) as source`.execute(db);
  return rows[0];
}

export async function finishDiscard(db: Db, { sessionId, onlyIgnored }: Discard): Promise<void> {
  await db
    .deleteFrom('discards')
    .where((eb) => eb.and({ sessionId, onlyIgnored }))
    .execute();
}

/** Those that are the id of nothing after which a runner names a folder. */
export async function deletedAmong(db: Db, ids: readonly string[]): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    select id from unnest(${await unknownAmong(db, ids)}::uuid[]) given(id)
    where not exists (select from mcp_servers m where m.id = given.id)
      and not exists (select from outside_agents a where a.id = given.id)`.execute(db);
  return rows.map(({ id }) => id);
}
