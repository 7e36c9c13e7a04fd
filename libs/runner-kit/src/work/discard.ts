import type { RequestOf, runnerRpc } from '@muster/contracts';
import type { Commands } from '../calls/commands.ts';
import type { Executor } from '../calls/executor.ts';
import type { Copies } from '../copies/copies.ts';
import { discardWorkspace } from '../copies/discard-workspace.ts';
import type { RunnerHooks } from '../hooks.ts';

/** Stops what a deleted session or workspace still runs, and then removes its files. */
export async function discard(
  { commands, hooks, executor, copies }: { commands: Commands; hooks: RunnerHooks; executor: Executor; copies: Copies },
  { sessionId, copyId, isWorkspace, generation }: RequestOf<typeof runnerRpc.discard>,
): Promise<void> {
  for (const { callId } of commands.list(sessionId)) await commands.stop(sessionId, callId);
  for (const owner of hooks.processOwners) await owner.discard?.(sessionId);
  await executor.discard(sessionId);
  await copies.discard(copyId, sessionId, generation);
  if (isWorkspace) await discardWorkspace(copies.services, copyId);
}
