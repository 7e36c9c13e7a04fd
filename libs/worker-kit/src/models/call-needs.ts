import type { BudgetScope } from '@muster/contracts';
import { type Db, recordCallNeeds } from '@muster/db';
import type { HoldAmounts } from '@muster/metering';

const BATCH_MS = 2000;

/** Tells budgets what their calls need, so that they can warn in time. It does so in batches, which no step waits for. */
export class CallNeeds {
  /** The latest call of each session, or of each person outside one. */
  private readonly latest = new Map<string, { scope: BudgetScope; ask(): HoldAmounts | null }>();

  constructor(private readonly db: Db) {}

  note(scope: BudgetScope, ask: () => HoldAmounts | null): void {
    // If a batch is lost, the next call of the same conversation needs as much.
    if (!this.latest.size) setTimeout(() => this.record().catch(() => {}), BATCH_MS).unref();
    this.latest.set(`${scope.sessionId} ${scope.userId}`, { scope, ask });
  }

  private async record(): Promise<void> {
    const needs = [...this.latest.values()].flatMap(
      ({ scope: { workspaceId, userId, scheduleId, sessionId }, ask }) => {
        const usd = ask()?.least;
        return usd ? { workspaceId, userId, scheduleId, sessionId, usd } : [];
      },
    );
    this.latest.clear();
    if (needs.length) await recordCallNeeds(this.db, needs);
  }
}
