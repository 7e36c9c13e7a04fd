import { setTimeout as sleep } from 'node:timers/promises';
import { announceInputs, type Bus } from '@muster/bus';
import type { workspaceRoutes } from '@muster/contracts';
import { appendDecided, type Db, toCancel } from '@muster/db';
import type { Call, PolicyChanges } from '@muster/gateway-kit';
import { busySessions, deleteWorkspace } from '../queries/deleting.ts';
import type { CopyCleaner } from './copy-cleaner.ts';
import type { WorkspaceHooks } from './hooks.ts';

const STOP_MS = 10_000;
const PAUSE_MS = 100;

export class DeletingService {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly cleaner: CopyCleaner,
    private readonly changes: PolicyChanges,
    private readonly hooks: WorkspaceHooks,
  ) {}

  async delete({ user, workspace: { id } }: Call<typeof workspaceRoutes.deleteWorkspace>): Promise<undefined> {
    await this.stopTurns(id, user.id);
    await this.changes.after(deleteWorkspace(this.db, id, (tx) => this.hooks.tell('deleting', tx, id)));
    this.cleaner.startRemoving();
  }

  /** A turn that ends by itself settles its model call in the ledger. One that does not is deleted all the same. */
  private async stopTurns(workspaceId: string, userId: string): Promise<void> {
    for (const until = Date.now() + STOP_MS; Date.now() < until; await sleep(PAUSE_MS)) {
      const busy = await busySessions(this.db, workspaceId);
      if (!busy.length) return;
      for (const sessionId of busy) {
        const appended = await appendDecided(this.db, sessionId, (open) =>
          open.flatMap((turn) => toCancel(turn, userId)),
        );
        announceInputs(this.bus, sessionId, appended);
      }
    }
  }
}
