import { type CallNeed, type Db, type HoldRequest, recordCallNeeds } from '@muster/db';

const BATCH_MS = 2000;

/** Tells budgets what their calls need, so that they can warn in time. It does so in batches, which no step waits for. */
export class CallNeeds {
  private readonly needs: CallNeed[] = [];

  constructor(private readonly db: Db) {}

  note({ workspaceId, userId, scheduleId, sessionId, ask }: HoldRequest): void {
    if (!ask || this.needs.push({ workspaceId, userId, scheduleId, sessionId, usd: ask.least }) > 1) return;
    // If a batch is lost, the next call of the same conversation needs as much.
    setTimeout(() => recordCallNeeds(this.db, this.needs.splice(0)).catch(() => {}), BATCH_MS).unref();
  }
}
