import { type AuditEntry, Id } from '@muster/contracts';
import { sql } from 'kysely';
import type { Db } from '../database.ts';

/** Each table, and what an entry says of a row. Nothing personal is named: see `private-text.ts`. */
const NAMES: Record<string, string> = {
  users: `jsonb_build_object('user', name)`,
  workspaces: `jsonb_build_object('workspace', name)`,
  tokens: `jsonb_build_object('token', name)`,
  invitations: `jsonb_build_object('email', email)`,
  linked_accounts: `jsonb_build_object('login', login)`,
  schedules: `jsonb_build_object('schedule', name)`,
  webhooks: `jsonb_build_object('webhook', name)`,
  collections: `jsonb_build_object('collection', name)`,
  documents: `jsonb_build_object('document', name)`,
  skills: `jsonb_build_object('skill', case when user_id is null then name end)`,
  mcp_servers: `jsonb_build_object('server', case when user_id is null then name end)`,
  budgets: `jsonb_build_object('limitUsd', limit_usd::text, 'period', period,
    'user', (select name from users where id = user_id), 'workspace', (select name from workspaces where id = workspace_id))`,
  rules: `jsonb_build_object('effect', effect, 'team', workspace_id is null, 'workspace', (select name from workspaces where id = workspace_id))
    || case when user_id is null and session_id is null then match else '{}' end`,
};

/** What the ids in a request stand for now. An entry keeps that, since it outlives the things. */
export async function namesIn(db: Db, details: AuditEntry['details']): Promise<AuditEntry['about']> {
  const ids = Object.values(details).filter((value) => Id.safeParse(value).success);
  if (!ids.length) return {};
  const lookUps = Object.entries(NAMES).map(
    ([table, names]) =>
      sql`select jsonb_strip_nulls(${sql.raw(names)})::text as names from ${sql.table(table)} where id = any(${ids}::uuid[])`,
  );
  const { rows } = await sql<{ names: string }>`${sql.join(lookUps, sql` union all `)}`.execute(db);
  return Object.assign({}, ...rows.map(({ names }) => JSON.parse(names)));
}
