import type { ServiceName } from '@muster/contracts';
import { sql } from 'kysely';
import { atomically, type Db, isNotPermitted, lockName } from './database.ts';

export type DatabaseService = Exclude<ServiceName, 'tool-runner'>;

const SEARCHED = 'shelves, passages, shelf_terms, collections, documents, memories';

const FOR_ALL = ['select on muster_migrations', 'select, insert, update, delete on running_services'];

const GRANTS: Record<DatabaseService, readonly string[]> = {
  gateway: [
    'select, insert on installation',
    'select, update (place) on blob_store',
    'select, update on leaders',
    'select, insert, update on users, settings, workspaces, turns, idempotency_keys, working_copies',
    'select, insert, update on catalog_providers, catalog_models',
    'select, insert, update, delete on tokens, memberships, providers, rules, habits, sessions, pins, discards',
    'select, insert, update, delete on passwords, sso, sso_deadlines, identities, invitations, sign_in_links, device_logins, rate_counts',
    'select, insert, update (outcome, target, refusal) on audit',
    'execute on function withdraw_audit_entry',
    'select, insert on events, dead_runners',
    'select on indexed_sessions, indexed_messages',
    'select, update on approvals',
    'delete on workspaces, notifications',
    'insert on deleted_workspaces',
    'select on billed_workspaces',
    'select on tool_calls, model_calls, model_totals, adjustment_totals, ledger_state, budget_standing, processes',
    'select, insert, update, delete on budgets, webhooks, inbox, attachments, saved_files',
    'select, insert on budget_totals, repricings, notifications, deliveries',
    'select, insert, update on schedules',
    'select, insert, update, delete on runs, triggers, forge_triggers, forge_replies, linked_accounts, link_codes',
    'select, insert, update, delete on slack_triggers, slack_replies',
    'select, insert, update, delete on mcp_servers, mcp_links, mcp_sign_ins, skills, skill_files',
    'select on scheduler_state, embeddings, extractions, child_turns',
    'select, insert, update, delete on agent_roles, outside_agents, workspace_secrets, chat_threads',
    `select, insert, update, delete on ${SEARCHED}`,
    'update (finding, found_by, found_at) on tool_calls',
    'select, update on pull_requests',
    'select, insert, update on follows',
  ],
  'agent-worker': [
    'select on installation',
    'select, update (place) on blob_store',
    'select, update on leaders',
    'select on users, workspaces, memberships, settings, catalog_models, rules',
    'select, update (paused_until, people_waiting_until, balance, balance_at, learned) on providers',
    'select, insert, update on sessions, child_turns',
    'select, insert on attachments',
    'select on agent_roles, outside_agents, pins, workspace_secrets',
    'select, insert on events, dead_runners',
    'select, insert, update on turns, approvals, model_calls, tool_calls, working_copies',
    'update (needed_usd, needed_at) on budgets',
    'select, insert, update, delete on workers, processes, provider_slots, provider_line, holds, budget_counters',
    'select on budgets, budget_standing, ledger_state, mcp_servers, skills, skill_files',
    'select, insert, update, delete on mcp_links',
    `select, insert, update, delete on ${SEARCHED}, embeddings, recalls, extractions`,
    'select (id, types, workspace_id) on webhooks',
    'select (id, name, user_id, workspace_id) on schedules',
    'select (schedule_id, sealed_secret) on triggers',
    'select (schedule_id, api_url, sealed_tokens) on slack_triggers',
    'select, insert on notifications, inbox, deliveries',
    'select, insert, update on pull_requests',
    'select, insert, update (user_id) on follows',
    'select, insert, update on checkpoints',
  ],
  scheduler: [
    'select on installation',
    'select, update (place, collections) on blob_store',
    'select (user_id, route, key, created_at), delete on idempotency_keys',
    'select (expires_at), delete on invitations, sign_in_links, device_logins, rate_counts',
    'select (id, user_id, name, kind, created_at, expires_at, revoked_at), delete on tokens',
    'select on sso_deadlines',
    'select (made_at), delete on checkpoints',
    'select, insert, update on catalog_providers, catalog_models',
    'select, update (catalog_synced_at) on settings',
    'select (id, config, entered, removed, catalog_id), update (catalog_id) on providers',
    'select, update (outcome, estimated, cost_usd) on model_calls',
    'select on users, workspaces, memberships, turns, approvals, events, pins, processes, working_copies, webhooks, budget_standing, agent_roles',
    'select, insert, update (evicted_after, last_seq, wake_at, title, last_turn, active_at, archived), delete on sessions',
    'insert on turns, events, indexed_messages',
    'select, insert, update on indexed_sessions',
    'select, update (next_due_at, paused_for, untold, failures) on schedules',
    'select, update on scheduler_state',
    'select, update (warned) on budgets',
    'update (announced_at) on approvals',
    'select, insert, update, delete on discards, notifications, inbox, deliveries, runs',
    'select on forge_replies, slack_replies, child_turns',
  ],
  ledger: [
    'select, update (rolled_up, rates, cost_usd, repriced) on model_calls',
    'select, update (rolled_up) on tool_calls',
    'select, insert, update, delete on model_totals, tool_totals, budget_totals, adjustment_totals',
    'select, update on ledger_state, repricings',
    'select, insert on adjustments',
    'select on budgets, settings',
    'select (id, name) on users, schedules',
    'select (id, name, settings) on workspaces',
    'select on billed_workspaces',
  ],
};

export const DATABASE_SERVICES: readonly DatabaseService[] = ['gateway', 'agent-worker', 'scheduler', 'ledger'];

export const roleOf = (service: DatabaseService): string => `muster_${service.replace('-', '_')}`;

export interface Login {
  role: string;
  /** Empty for a role that proves itself in another way. */
  password: string;
  /** Muster chose the password, so a role that is there already gets it too. */
  isGenerated?: boolean;
}

async function ensureRole(tx: Db, { role, password, isGenerated }: Login): Promise<void> {
  const { rows } = await sql`select from pg_roles where rolname = ${role}`.execute(tx);
  if (rows.length && !isGenerated) return;
  const verb = rows.length ? 'alter' : 'create';
  await sql`${sql.raw(verb)} role ${sql.id(role)} login password ${sql.lit(password || null)}`
    .execute(tx)
    .catch((cause) => {
      if (!isNotPermitted(cause)) throw cause;
      throw new Error(
        `The database's owner may not ${verb} the role ${role}. Give it CREATEROLE, or name roles that exist. See docs/guides/managed-postgres.md.`,
        { cause },
      );
    });
}

/**
 * Gives each service's role what its job needs and no more, and returns those roles. The connection must own the
 * tables. It needs no more than that if the roles exist, and CREATEROLE if they do not.
 */
export function provisionRoles(db: Db, loginOf: (service: DatabaseService) => Login | undefined): Promise<string[]> {
  return atomically(db, async (tx) => {
    await lockName(tx, 'muster roles');
    // An extension's tables are not the owner's, and Postgres may refuse to revoke anything on those.
    const { rows } = await sql<{ owner: string; database: string; tables: string }>`
      select current_user as owner, current_database() as database, string_agg(oid::regclass::text, ', ') as tables
      from pg_class where relnamespace = 'public'::regnamespace and relkind in ('r', 'v')
        and relowner = (select relowner from pg_class where oid = 'muster_migrations'::regclass)`.execute(tx);
    const { owner, database = '', tables = '' } = rows[0] ?? {};
    const services = DATABASE_SERVICES.flatMap((service) => {
      const login = loginOf(service);
      return login && login.role !== owner ? { login, grants: [...FOR_ALL, ...GRANTS[service]] } : [];
    });
    // Several services may have one role, so all revoking comes before any granting.
    for (const { login } of services) {
      await ensureRole(tx, login);
      await sql`revoke all on ${sql.raw(tables)} from ${sql.id(login.role)}`.execute(tx);
    }
    for (const { login, grants } of services) {
      const all = [sql`connect on database ${sql.id(database)}`, sql`usage on schema public`, ...grants.map(sql.raw)];
      const statements = all.map((grant) => sql`grant ${grant} to ${sql.id(login.role)}`);
      await sql.join(statements, sql`; `).execute(tx);
    }
    // A restored database has lost this with its grants.
    if (services.length) await sql`revoke execute on function withdraw_audit_entry from public`.execute(tx);
    return [...new Set(services.map(({ login }) => login.role))];
  });
}
