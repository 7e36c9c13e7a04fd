import type { SavedFolders } from '@muster/blobs';
import type { Bus, LiveText, RunnerClient } from '@muster/bus';
import type { Db, GroupCommit, Policies, Sealer } from '@muster/db';
import type { Http } from '@muster/providers';
import type { Logger, Tracing } from '@muster/service-kit';
import type { CrashLoopQuarantine } from './crash-loop-quarantine.ts';
import type { BudgetGate } from './models/budget-gate.ts';
import type { ProviderGate } from './models/provider-gate.ts';
import type { SessionLoader } from './session/loader.ts';

/** What all of a worker's sessions and jobs share. */
export class WorkerServices {
  constructor(
    readonly db: Db,
    readonly sealer: Sealer,
    readonly policies: Policies,
    readonly bus: Bus,
    readonly runners: RunnerClient,
    readonly saved: SavedFolders,
    readonly http: Http,
    readonly gate: ProviderGate,
    readonly budgets: BudgetGate,
    readonly commits: GroupCommit,
    readonly loader: SessionLoader,
    readonly live: LiveText,
    readonly quarantine: CrashLoopQuarantine,
    readonly logger: Logger,
    readonly tracing: Tracing,
  ) {}
}

/** Aborts when the worker begins to stop. */
export class Draining extends AbortController {}
