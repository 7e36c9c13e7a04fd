import type { ListVersions } from '@muster/contracts';
import { type Db, IS_UNRESOLVED, isOverdue, TOKEN_IS_LIVE } from '@muster/db';
import { type RawBuilder, sql } from 'kysely';

type Fragment = RawBuilder<unknown>;

/** As many as a first page has. */
const LATEST = sql.lit(50);

/** A sum needs no order, and so no sort. */
const digestOf = (...queries: Fragment[]): Fragment =>
  sql`md5(concat_ws(' ', ${sql.join(
    queries.map((rows) => sql`(select coalesce(sum(hashtextextended(r::text, 0)), 0) from (${rows}) r)`),
  )}))`;

// `me` is the person, and `s` has a session's workspace, author and visibility.
const IN_MY_WORKSPACES = sql`(me.role = 'admin' or s.workspace_id = any(me.workspaces))`;
const MAY_SEE = sql`(${IN_MY_WORKSPACES} and (s.user_id = me.id or s.visibility = 'workspace'))`;

const sessionsWhere = (condition: Fragment): Fragment => sql`
  select s.id, s.title, s.archived, s.visibility, s.mode, s.model, s.last_turn,
    (select (number, state, checks_state)::text from pull_requests where session_id = s.id order by pushed_at desc limit 1)
  from sessions s where ${MAY_SEE} and s.parent_id is null and ${condition}`;

const latestSessions = (whose: Fragment): Fragment => sql`
  ${sessionsWhere(sql`s.schedule_id is null and ${whose}`)} order by coalesce(s.last_turn, s.id) desc limit ${LATEST}`;

const DIGESTS: Record<keyof ListVersions, Fragment> = {
  sessions: digestOf(
    latestSessions(sql`s.user_id = me.id`),
    latestSessions(sql`s.visibility = 'workspace'`),
    sessionsWhere(sql`s.id in (select session_id from pins where user_id = me.id)`),
    sql`select s.id, s.status from open_turns s where ${MAY_SEE}`,
    sql`select me.role, workspace_id, role from memberships where user_id = me.id`,
  ),
  approvals: digestOf(
    sql`select s.id from pending s
      where ${MAY_SEE} or s.needs_other and (me.role = 'admin' or me.role = 'member' and s.workspace_id = any(me.works_in))`,
  ),
  inbox: digestOf(
    sql`select notifications.id from inbox join notifications on notifications.id = notification_id
      where inbox.user_id = me.id and ${IS_UNRESOLVED}`,
    sql`select s.id from unknown_calls s where ${MAY_SEE}`,
    sql`select id from memories where status = 'proposed' and created_by = me.id`,
  ),
  schedules: digestOf(sql`select s.id, s.state from schedule_states s where ${IN_MY_WORKSPACES}`),
};

// What is the same for everyone is read once. xmin changes whenever its row does.
const SHARED = sql`
  open_turns as materialized (
    select t.id, t.status, s.workspace_id, s.user_id, s.visibility
    from turns t join sessions s on s.id = t.session_id where t.end_seq is null
  ), pending as materialized (
    select a.id, a.needs_other, s.workspace_id, s.user_id, s.visibility
    from approvals a join sessions s on s.id = a.session_id where a.status = 'pending'
  ), unknown_calls as materialized (
    select c.id, s.workspace_id, s.user_id, s.visibility
    from tool_calls c join sessions s on s.id = c.session_id where c.outcome = 'unknown' and c.finding is null
  ), schedule_states as materialized (
    select s.id, s.workspace_id, concat_ws(' ', s.xmin, ${digestOf(
      sql`select id, xmin from runs where schedule_id = s.id order by due_at desc limit 1`,
      sql`select id, xmin from runs where schedule_id = s.id and started_at is not null order by started_at desc limit 1`,
      sql`select id, backlog from runs where schedule_id = s.id and backlog in ('offered', 'queued')`,
    )}) as state
    from schedules s where s.removed_at is null
  )`;

/** By token, in one statement. A token that no longer works has no entry. */
export async function readListVersions(db: Db, tokenIds: readonly string[]): Promise<Map<string, ListVersions>> {
  const columns = Object.entries(DIGESTS).map(([list, digest]) => sql`${digest} as ${sql.id(list)}`);
  const { rows } = await sql<ListVersions & { tokenIds: string[] }>`
    with ${SHARED}, people as materialized (
      select u.id, case when u.role = 'admin' and not 'admin' = any(scopes) then 'member' else u.role end as role,
        json_agg(tokens.id) as token_ids,
        array(select workspace_id from memberships where user_id = u.id) as workspaces,
        array(select workspace_id from memberships m where user_id = u.id and m.role <> 'viewer') as works_in
      from tokens join users u on u.id = tokens.user_id and u.removed_at is null
      where tokens.id = any(${tokenIds}::uuid[]) and ${TOKEN_IS_LIVE} and (tokens.is_operators or not ${isOverdue('tokens.user_id')})
      group by 1, 2
    )
    select me.token_ids, ${sql.join(columns)} from people me`.execute(db);
  return new Map(rows.flatMap(({ tokenIds, ...versions }) => tokenIds.map((id) => [id, versions] as const)));
}
