import type { ForgeClient, ForgeEvent } from '@muster/forges';

/** A feature that keeps up with the pull requests of sessions, as a feature that hears from a forge sees it. */
export interface PullFollower {
  /** A webhook has named these, so they may have changed. */
  onChanged(workspaceId: string, named: { pulls: readonly number[]; commits: readonly string[] }): Promise<void>;
  /** The session that last pushed to the event's pull request, and whether it takes the event up by itself. */
  sessionFor(
    workspaceId: string,
    forge: ForgeClient,
    event: ForgeEvent,
  ): Promise<{ sessionId: string; takesEventUp: boolean } | undefined>;
}
