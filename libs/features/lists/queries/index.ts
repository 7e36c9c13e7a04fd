import { type Db, SEALED, type SealedColumn } from '@muster/db';
import { haltSchedules, SEALED_SLACK_TOKENS, SEALED_TRIGGER_SECRETS } from '@muster/features/automations/queries';
import { SEALED_WORKSPACE_SECRETS } from '@muster/features/environments/queries';
import { SEALED_MCP_COLUMNS } from '@muster/features/extensions/queries';
import { SEALED_AGENT_VARIABLES } from '@muster/features/outside-agents/queries';
import { stopAllFollowing } from '@muster/features/pull-requests/queries';
import { enablePgvector } from '@muster/features/search/queries';

/**
 * Every column that the encryption key seals. Each service masks, and `muster rotate-key` seals anew, by this one list,
 * and a test holds it against the schema.
 */
export const SEALED_COLUMNS: readonly SealedColumn[] = [
  ...Object.values(SEALED),
  SEALED_WORKSPACE_SECRETS,
  ...SEALED_MCP_COLUMNS,
  SEALED_AGENT_VARIABLES,
  SEALED_TRIGGER_SECRETS,
  SEALED_SLACK_TOKENS,
];

/** The launcher runs these once the database is migrated, with its owner's rights. */
export const AFTER_MIGRATING: readonly ((db: Db) => Promise<void>)[] = [enablePgvector];

/** `muster restore` runs these, so that nothing goes on by itself. One that pauses schedules returns them. */
export const AFTER_RESTORING: readonly ((
  db: Db,
  backedUpAt: string,
) => Promise<{ id: string; name: string }[]> | Promise<void>)[] = [haltSchedules, stopAllFollowing];
