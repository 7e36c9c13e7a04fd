import type { RunnerClient } from '@muster/bus';
import { runnerRpc, tryEach } from '@muster/contracts';
import type { Db } from '@muster/db';
import { deletedAmong } from '../queries/discards.ts';

const EVERY_MS = 10 * 60_000;
const LIST_MS = 30_000;

/** A deletion reaches only the runners that are there. This has each of the others catch up, once it is heard of and then now and again. */
export class LeftoverCleaner {
  private readonly cleanedAt = new Map<string, number>();

  constructor(
    private readonly db: Db,
    private readonly runners: RunnerClient,
  ) {}

  async cleanDue(): Promise<void> {
    for (const [runner, at] of this.cleanedAt) if (performance.now() - at > EVERY_MS) this.cleanedAt.delete(runner);
    await tryEach(
      this.runners.live.filter((runner) => !this.cleanedAt.has(runner)),
      async (runner) => {
        await this.clean(runner);
        this.cleanedAt.set(runner, performance.now());
      },
    );
  }

  private async clean(runner: string): Promise<void> {
    const signal = AbortSignal.timeout(EVERY_MS);
    for (let after: string | undefined = ''; after !== undefined; ) {
      const held: string[] = await this.runners.askOnce(runner, runnerRpc.listHeld, { after }, LIST_MS);
      const ids = held.length ? await deletedAmong(this.db, held) : [];
      if (ids.length) while ((await this.runners.ask(runner, runnerRpc.dropHeld, () => ({ ids }), signal)) === null);
      after = held.at(-1);
    }
  }
}
