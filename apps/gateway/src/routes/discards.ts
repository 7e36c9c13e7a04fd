import type { RunnerClient } from '@muster/bus';
import { runnerRpc } from '@muster/contracts';
import { type Db, type Discard, finishDiscard, takeDiscard } from '@muster/store';

const TRY_SECONDS = 60;

/** Has runners remove the files of deleted sessions. What fails stays in Postgres, and is tried again. */
export class Discards {
  constructor(
    private readonly db: Db,
    private readonly runners: RunnerClient,
  ) {}

  async removeDue(): Promise<void> {
    for (;;) {
      const due = await takeDiscard(this.db, TRY_SECONDS);
      if (!due) return;
      await this.remove(due, AbortSignal.timeout(TRY_SECONDS * 1000));
      await finishDiscard(this.db, due);
    }
  }

  private async remove(discard: Discard, signal: AbortSignal): Promise<void> {
    for (;;) {
      const runner =
        (await this.runners.placements.find(discard.copyId))?.runner ?? (await this.runners.hello())?.runner;
      if (!runner) throw new Error('No tool-runner answers.');
      const reply = await this.runners.ask(runner, runnerRpc.discard, () => discard, signal);
      if (reply && reply !== 'dead') return;
    }
  }
}
