import { codeOf } from '@muster/contracts';
import { sql } from 'kysely';
import { type Migration, Migrator } from 'kysely/migration';
import { atomically, type Db, lockName } from './database.ts';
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
};
const UNDEFINED_TABLE = '42P01';

async function isCurrent(db: Db): Promise<boolean> {
  try {
    const { rows } = await sql<{ name: string }>`select name from kysely_migration`.execute(db);
    return Object.keys(MIGRATIONS).every((name) => rows.some((row) => row.name === name));
  } catch (error) {
    if (codeOf(error) === UNDEFINED_TABLE) return false;
    throw error;
  }
}

/** Any number of processes may call this at once. On a current schema it needs no right but to read. */
export async function migrate(db: Db): Promise<void> {
  if (await isCurrent(db)) return;
  await atomically(db, async (tx) => {
    await lockName(tx, 'muster migrations');
    const migrator = new Migrator({ db: tx.withoutPlugins(), provider: { getMigrations: async () => MIGRATIONS } });
    const { error } = await migrator.migrateToLatest();
    if (error) throw error;
  });
}

export const MIGRATION_NAMES: readonly string[] = Object.keys(MIGRATIONS);
