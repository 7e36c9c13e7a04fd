import type { ChangeSummary, RequestOf, runnerRpc } from '@muster/contracts';
import { summarise } from '@muster/workspace';
import type { Copies } from '../copies/copies.ts';

/** What a turn has changed. It is in the blob store by then, so a turn that has finished outlives this runner's disk. */
export async function closeTurn(copies: Copies, turn: RequestOf<typeof runnerRpc.closeTurn>): Promise<ChangeSummary> {
  const { copy, turnId } = turn;
  const { keptCalls } = copies;
  const calls = keptCalls.recentIn(copy.id, turnId);
  const summary = await summarise(await copies.historyOf(copy, [turn]), turn);
  keptCalls.note(copies.services.stores.of(copy), calls, 'ended');
  await copies.save(copy.id);
  return summary;
}
