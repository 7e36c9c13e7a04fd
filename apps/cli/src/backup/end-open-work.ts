import { appendDecided, type Db, endProcess, type Input, type OpenTurn, openProcesses } from '@muster/db';
import { AFTER_RESTORING } from '@muster/features/lists/queries';
import { sql } from 'kysely';

/** A message in the turn is what both the people and the model's next turn will see. */
function toCancel({ id: turnId, userId, intent, status, cancelRequested }: OpenTurn, backedUpAt: string): Input[] {
  const text = `[Muster] This turn is cancelled, because Muster was restored from a backup of ${backedUpAt}. It may have gone on after that, so what it did is unknown, even of calls that are shown as not run. Look before you do anything again.`;
  const told: Input = { type: 'turn.steered', turnId, userId, intent, text };
  if (status === 'queued') return [told, { type: 'turn.finished', turnId, status: 'cancelled' }];
  return cancelRequested ? [told] : [told, { type: 'turn.cancel_requested', turnId, userId }];
}

export interface Ended {
  turns: { id: string; sessionId: string }[];
  schedules: { id: string; name: string }[];
}

/**
 * Whatever was open in a backup may have gone on after it, also if Muster was stopped for the backup. So none of it
 * goes on here. Returns the turns that it cancelled and the schedules that it paused. A worker ends the turns that had
 * begun, as after any cancel.
 */
export async function endOpenWork(db: Db, backedUpAt: string): Promise<Ended> {
  // Nobody has to wait out the silence of workers and runners that this database will never hear from.
  await sql`
    update sessions set owner = null where owner is not null;
    delete from workers;
    insert into dead_runners (id) select distinct runner from working_copies on conflict do nothing`.execute(db);

  const schedules: Ended['schedules'] = [];
  for (const step of AFTER_RESTORING) schedules.push(...((await step(db, backedUpAt)) ?? []));
  const turns = await db
    .selectFrom('turns')
    .select(['id', 'sessionId'])
    .where('endSeq', 'is', null)
    .orderBy('id')
    .execute();
  for (const sessionId of new Set(turns.map((turn) => turn.sessionId)))
    await appendDecided(db, sessionId, (open) => open.flatMap((turn) => toCancel(turn, backedUpAt)));

  // Left to a worker, the end of a process would start a turn, which may have run already.
  for (const process of await openProcesses(db)) {
    const { turnId, callId, processId } = process;
    const text = `[Muster] Background process ${processId} is gone, because Muster was restored from a backup of ${backedUpAt}. How it ended is unknown.`;
    await endProcess(db, process, () => [{ type: 'process.ended', turnId, callId, processId, exitCode: null, text }]);
  }
  return { turns, schedules };
}
