import { Readable } from 'node:stream';
import type { RequestOf, Restored, runnerRpc } from '@muster/contracts';
import { patchOfTurns, undo } from '@muster/workspace';
import type { Executor } from '../calls/executor.ts';
import type { Copies } from '../copies/copies.ts';
import { partly } from '../copies/marks.ts';
import { RESET_INDEX, succeedsIn } from '../copies/own-git.ts';
import { isClone } from '../copies/stored-copy.ts';

export async function undoTurn(copies: Copies, request: RequestOf<typeof runnerRpc.undo>): Promise<Restored> {
  const { copy } = request;
  const opened = await copies.open(copy);
  using _held = opened.hold();
  await copies.checkBeforeChange(copy, opened, []);
  const outcome = await undo(opened.tracker, request);
  if (isClone(copy) && outcome.restored.includes('.git'))
    await succeedsIn(copies.services.confinement, opened.place, RESET_INDEX);
  const { history, marks } = opened.stored;
  if (history.recordOf(request)?.spans.some(({ isReinstall }) => isReinstall))
    await marks.write('setup', partly(await marks.read('setup')));
  await copies.save(copy.id);
  return outcome;
}

/** A clone is compared with its base. A shared copy has other sessions' changes too, so only this session's records count. */
export async function patchOfSession(
  copies: Copies,
  executor: Executor,
  { copy, sessionId, turns }: RequestOf<typeof runnerRpc.patch>,
): Promise<Readable> {
  if (isClone(copy)) return (await copies.changesOf(copy, await executor.internalShell(copy, sessionId))).patch();
  const history = await copies.historyOf(copy, turns);
  return Readable.from(patchOfTurns(history, turns, await history.shellRecordsOf(sessionId)));
}
