import { type BlobStore, savedPrefix } from '@muster/blobs';
import type { RunnerClient } from '@muster/bus';
import { Refusal, runnerRpc } from '@muster/contracts';
import { type Db, type Sealer, withOpenCredential } from '@muster/db';
import { type Discard, finishDiscard, takeDiscard } from '../queries/discards.ts';
import { copyToEvict } from '../queries/retention.ts';

const TRY_SECONDS = 60;

/** The snapshots of a host folder can be reached without it, and a deleted session's must go all the same. */
function unlessFolderIsAway(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
  return undefined;
}

/** Has runners remove the files of deleted sessions, and reduce those of idle ones to snapshots. What fails stays in Postgres, and is tried again. */
export class CopyCleaner {
  constructor(
    private readonly db: Db,
    private readonly runners: RunnerClient,
    private readonly sealer: Sealer,
    private readonly blobs: BlobStore,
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

  private async remove({ source, ...discard }: Discard, signal: AbortSignal): Promise<void> {
    const { runners } = this;
    const { copyId: id } = discard;
    const anywhere = { id, workspaceId: id, source: { kind: 'empty' } } as const;
    if (!(await runners.hello())) throw new Error('No tool-runner answers.');
    if (!(await runners.placements.last(id))) await runners.askAny(runnerRpc.discard, discard, signal);
    // Only the runner that has a shared copy may remove anything from its snapshots.
    else
      for (let reply: unknown; !reply || reply === 'dead'; ) {
        const own = await runners.place({ ...anywhere, ...(source && { source }) }, signal).catch(unlessFolderIsAway);
        const { runner, generation } = own ?? (await runners.place(anywhere, signal));
        reply = await runners
          .ask(runner, runnerRpc.discard, () => ({ ...discard, generation }), signal)
          .finally(() => own ?? runners.placements.release(id, runner));
      }
    // Runners that have disks of their own each keep a mirror.
    if (discard.isWorkspace) await runners.askAll(runnerRpc.discard, discard);
    if (!this.blobs.folder) await this.removeFromBucket(discard);
  }

  /** The runner that answered may never have had these. */
  private async removeFromBucket({ sessionId, copyId, isWorkspace }: Omit<Discard, 'source'>): Promise<void> {
    await this.blobs.removeUnder(savedPrefix(sessionId));
    if (copyId === sessionId) await this.blobs.removeUnder(`snapshots/${copyId}`);
    if (isWorkspace) await this.blobs.removeUnder(`bases/${copyId}`);
  }
}
