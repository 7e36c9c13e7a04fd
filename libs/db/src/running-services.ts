import { sql } from 'kysely';
import { type Db, hasTable } from './database.ts';

export const CHECK_IN_MS = 5000;
const LEASE_SECONDS = 20;

export interface RunningService {
  id: string;
  service: string;
  host: string;
}

/** Records that a service is running, which holds migrations off. False if the database has one after `latestMigration`. */
export async function checkIn(
  db: Db,
  { id, service, host }: RunningService,
  latestMigration: string,
): Promise<boolean> {
  const { numAffectedRows } = await sql`
    insert into running_services (id, service, host, seen_at)
    select ${id}, ${service}, ${host}, now() where not exists (select from muster_migrations where name > ${latestMigration})
    on conflict (id) do update set seen_at = excluded.seen_at`.execute(db);
  return Boolean(numAffectedRows);
}

/** It also forgets services that died long ago. */
export async function checkOut(db: Db, { id }: RunningService): Promise<void> {
  await sql`delete from running_services where id = ${id} or seen_at < now() - interval '1 day'`.execute(db);
}

/** Other clients of this database. A hosting provider's own, which nobody else can end, are superusers or monitors. */
export const OTHER_CLIENTS = sql`pg_stat_activity
  where datname = current_database() and usename is not null and pid <> pg_backend_pid()
    and (usename = current_user or not pg_has_role(usesysid, 'pg_monitor', 'member'))`;

/** Names what is using Muster's tables. No service can check in until the transaction ends. */
export async function lockOutServices(tx: Db): Promise<string[]> {
  const lately = sql`seen_at > now() - make_interval(secs => ${LEASE_SECONDS})`;
  const hasCheckIns = await hasTable(tx, 'running_services');
  if (hasCheckIns) await sql`lock table running_services`.execute(tx);
  // The services of 0.1.0 do not check in, nor name their connections.
  const users = hasCheckIns
    ? sql`select service || ' on ' || host from running_services where ${lately}`
    : sql`select 'an agent-worker' from workers where ${lately}
        union select 'a connection of ' || usename from ${OTHER_CLIENTS} and application_name <> current_setting('application_name')`;
  const { rows } = await sql<{ name: string }>`select distinct name from (${users}) u (name) order by name`.execute(tx);
  return rows.map(({ name }) => name);
}
