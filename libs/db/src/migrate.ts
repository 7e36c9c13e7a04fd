import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { type Migration, Migrator } from 'kysely/migration';
import { atomically, type Db, hasTable, lockName } from './database.ts';
import * as core from './migrations/0001-core.ts';
import * as teams from './migrations/0002-teams.ts';
import * as ledger from './migrations/0003-ledger.ts';
import * as schedules from './migrations/0004-schedules.ts';
import * as recovery from './migrations/0005-recovery.ts';
import * as fairness from './migrations/0006-fairness.ts';
import * as speed from './migrations/0007-speed.ts';
import * as attachments from './migrations/0008-attachments.ts';
import * as extensions from './migrations/0009-extensions.ts';
import * as memory from './migrations/0010-memory.ts';
import * as agents from './migrations/0011-agents.ts';
import * as environments from './migrations/0012-environments.ts';
import * as lastingAttachments from './migrations/0013-lasting-attachments.ts';
import * as expiry from './migrations/0014-expiry.ts';
import * as peerBudgets from './migrations/0015-peer-budgets.ts';
import * as memoryGists from './migrations/0016-memory-gists.ts';
import * as privateText from './migrations/0017-private-text.ts';
import * as installation from './migrations/0018-installation.ts';
import * as learnedQuirks from './migrations/0019-learned-quirks.ts';
import * as triggers from './migrations/0020-triggers.ts';
import * as pullRequests from './migrations/0021-pull-requests.ts';
import * as slack from './migrations/0022-slack.ts';
import * as budgetNeeds from './migrations/0023-budget-needs.ts';
import * as checkpoints from './migrations/0024-checkpoints.ts';
import * as budgetCounters from './migrations/0025-budget-counters.ts';
import * as sessionSearch from './migrations/0026-session-search.ts';
import * as sideQuestions from './migrations/0027-side-questions.ts';
import * as auditNames from './migrations/0028-audit-names.ts';
import * as liveness from './migrations/0029-liveness.ts';
import * as deletedWorkspaces from './migrations/0030-deleted-workspaces.ts';
import * as runningServices from './migrations/0031-running-services.ts';
import * as runnerDisks from './migrations/0032-runner-disks.ts';
import * as blobStore from './migrations/0033-blob-store.ts';
import * as turnAdmission from './migrations/0034-turn-admission.ts';
import * as deletedBudgets from './migrations/0035-deleted-budgets.ts';
import { lockOutServices } from './running-services.ts';

const MIGRATIONS: Record<string, Migration> = {
  '0001-core': core,
  '0002-teams': teams,
  '0003-ledger': ledger,
  '0004-schedules': schedules,
  '0005-recovery': recovery,
  '0006-fairness': fairness,
  '0007-speed': speed,
  '0008-attachments': attachments,
  '0009-extensions': extensions,
  '0010-memory': memory,
  '0011-agents': agents,
  '0012-environments': environments,
  '0013-lasting-attachments': lastingAttachments,
  '0014-expiry': expiry,
  '0015-peer-budgets': peerBudgets,
  '0016-memory-gists': memoryGists,
  '0017-private-text': privateText,
  '0018-installation': installation,
  '0019-learned-quirks': learnedQuirks,
  '0020-triggers': triggers,
  '0021-pull-requests': pullRequests,
  '0022-slack': slack,
  '0023-budget-needs': budgetNeeds,
  '0024-checkpoints': checkpoints,
  '0025-budget-counters': budgetCounters,
  '0026-session-search': sessionSearch,
  '0027-side-questions': sideQuestions,
  '0028-audit-names': auditNames,
  '0029-liveness': liveness,
  '0030-deleted-workspaces': deletedWorkspaces,
  '0031-running-services': runningServices,
  '0032-runner-disks': runnerDisks,
  '0033-blob-store': blobStore,
  '0034-turn-admission': turnAdmission,
  '0035-deleted-budgets': deletedBudgets,
};

export const MIGRATION_NAMES: readonly string[] = Object.keys(MIGRATIONS);

const TABLE = 'muster_migrations';
/** Its name in a database of 0.1.0. */
const FIRST_TABLE = 'kysely_migration';
const RETRY_MS = 1000;
const SHOWN_SERVICES = 8;

export interface MigrateOptions {
  /** How long older services get to stop. */
  waitMs?: number;
  /** Hears once that the wait has begun, and why. */
  onWait?: (why: string) => void;
}

class DatabaseInUseError extends Error {
  constructor(users: readonly string[]) {
    const more = users.length > SHOWN_SERVICES ? ` and ${users.length - SHOWN_SERVICES} more` : '';
    super(
      `This version has to migrate the database, which an older Muster is still using (${users.slice(0, SHOWN_SERVICES).join(', ')}${more}). Stop all of its services first, the tool-runners too. See docs/guides/upgrading.md.`,
    );
  }
}

export async function appliedMigrations(db: Db): Promise<string[]> {
  for (const table of [TABLE, FIRST_TABLE]) {
    if (!(await hasTable(db, table))) continue;
    const { rows } = await sql<{ name: string }>`select name from ${sql.table(table)} order by name`.execute(db);
    return rows.map(({ name }) => name);
  }
  return [];
}

/** Only a newer Muster can have made these. */
export const unknownMigrations = (applied: readonly string[]): string[] =>
  applied.filter((name) => !MIGRATION_NAMES.includes(name));

function isCurrent(applied: readonly string[]): boolean {
  const [unknown] = unknownMigrations(applied);
  if (unknown)
    throw new Error(`A newer Muster has applied ${unknown}. Update this one, or restore a backup from before.`);
  return applied.length === MIGRATION_NAMES.length;
}

async function migrateUnlessInUse(tx: Db): Promise<void> {
  await lockName(tx, 'muster migrations');
  const applied = await appliedMigrations(tx);
  if (isCurrent(applied)) return;
  // This comes first, since its lock keeps a service of 0.1.0 from starting meanwhile.
  if (!(await hasTable(tx, TABLE)))
    await sql`alter table if exists ${sql.table(FIRST_TABLE)} rename to ${sql.table(TABLE)}`.execute(tx);
  const users = applied.length ? await lockOutServices(tx) : [];
  if (users.length) throw new DatabaseInUseError(users);
  const { error } = await new Migrator({
    db: tx.withoutPlugins(),
    provider: { getMigrations: async () => MIGRATIONS },
    migrationTableName: TABLE,
  }).migrateToLatest();
  if (error) throw error;
}

/**
 * Any number of processes may call this at once. On a current schema it needs no right but to read. It refuses a newer
 * schema, and changes none that services are running on.
 */
export async function migrate(db: Db, { waitMs = 60_000, onWait }: MigrateOptions = {}): Promise<void> {
  const deadline = Date.now() + waitMs;
  for (let tries = 0; !isCurrent(await appliedMigrations(db)); tries++) {
    try {
      return await atomically(db, migrateUnlessInUse);
    } catch (error) {
      if (!(error instanceof DatabaseInUseError) || Date.now() >= deadline) throw error;
      if (!tries) onWait?.(error.message);
      await sleep(RETRY_MS);
    }
  }
}
