import type { RunnerClient } from '@muster/bus';
import { runnerRpc } from '@muster/contracts';
import { type Db, type Sealer, withOpenCredential } from '@muster/db';
import { type Discard, finishDiscard, takeDiscard } from '../queries/discards.ts';
import { copyToEvict } from '../queries/retention.ts';

const TRY_SECONDS = 60;

/** Has runners remove the files of deleted sessions, and reduce those of idle ones to snapshots. What fails stays in Postgres, and is tried again. */
export class CopyCleaner {
  constructor(
    private readonly db: Db,
    private readonly runners: RunnerClient,
    private readonly sealer: Sealer,
  ) {}

  /** For a request, which need not wait. What fails stays due, and the repeating job reports it. */
  startRemoving(): void {
    this.removeDue().catch(() => {});
  }

  async removeDue(): Promise<void> {
    for (;;) {
      const due = await takeDiscard(this.db, TRY_SECONDS);
      if (!due) return;
      const signal = AbortSignal.timeout(TRY_SECONDS * 1000);
      await (due.onlyIgnored ? this.evict(due, signal) : this.remove(due, signal));
      await finishDiscard(this.db, due);
    }
  }

  private async evict({ sessionId }: Discard, signal: AbortSignal): Promise<void> {
    const stored = await copyToEvict(this.db, sessionId);
    if (stored)
      await this.runners.askAbout(
        withOpenCredential(stored, this.sealer),
        runnerRpc.evict,
        (copy) => ({ copy, sessionId }),
        signal,
      );
  }

  private async remove(discard: Discard, signal: AbortSignal): Promise<void> {
    for (;;) {
      const any = (await this.runners.hello())?.runner;
      if (!any) throw new Error('No tool-runner answers.');
      // Only the runner that has a shared copy may remove anything from its snapshots.
      const runner = (await this.runners.placements.handOn(discard.copyId, any)) ?? any;
      const reply = await this.runners.ask(runner, runnerRpc.discard, () => discard, signal);
      if (reply && reply !== 'dead') break;
    }
    // Runners that have disks of their own each keep a mirror.
    if (discard.isWorkspace) await this.runners.askAll(runnerRpc.discard, discard);
  }
}
