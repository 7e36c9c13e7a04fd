import { Refusal } from '@muster/contracts';
import { atomically, type Db } from '@muster/db';
import { isTrigger } from '../rules/messages.ts';
import { isBusy } from './ending.ts';
import { LockedSchedule, type RunRow, type ScheduleEvent } from './locked-schedule.ts';
import { withdrawNotifications } from './notifications.ts';
import { requireUnarchived, start, startNew } from './starting.ts';

interface RunChange {
  runId: string;
  events: ScheduleEvent[];
}

export function withSchedule<Result>(
  db: Db,
  id: string,
  work: (locked: LockedSchedule) => Promise<Result>,
): Promise<Result> {
  return atomically(db, async (tx) => {
    const locked = await LockedSchedule.take(tx, id, 'wait');
    if (!locked) throw new Refusal('not_found', 'The schedule has been deleted.');
    return work(locked);
  });
}

function refuseTrigger({ schedule }: LockedSchedule): void {
  if (isTrigger(schedule))
    throw new Refusal('conflict', 'A trigger runs only for a delivery. Send it a test delivery.');
}

export const runNow = (db: Db, scheduleId: string): Promise<RunChange> =>
  withSchedule(db, scheduleId, async (locked) => {
    refuseTrigger(locked);
    await requireUnarchived(locked);
    for (let due = locked.now; ; due++) {
      // Whole seconds are the timer's.
      const run = due % 1000 ? await startNew(locked, due, 'manual') : undefined;
      if (run) return { runId: run.id, events: locked.events };
    }
  });

/** A run that has begun is left as it is, so that deciding twice does nothing twice. */
function decide(
  db: Db,
  scheduleId: string,
  runId: string,
  act: (locked: LockedSchedule, run: RunRow) => Promise<unknown>,
): Promise<RunChange> {
  return withSchedule(db, scheduleId, async (locked) => {
    refuseTrigger(locked);
    const run = await locked.runs.where('id', '=', runId).executeTakeFirst();
    if (!run) throw new Refusal('not_found', 'There is no such run.');
    if (!run.startedAt) await act(locked, run);
    if (run.backlog === 'offered' && !(await locked.runs.where('backlog', '=', 'offered').executeTakeFirst()))
      await withdrawNotifications(locked, 'run.missed');
    return { runId, events: locked.events };
  });
}

export const makeUpRun = (db: Db, scheduleId: string, runId: string): Promise<RunChange> =>
  decide(db, scheduleId, runId, async (locked, run) => {
    await requireUnarchived(locked);
    return (await isBusy(locked)) ? locked.changeRun(run, { backlog: 'queued' }) : start(locked, run, 'catch_up');
  });

export const dismissRun = (db: Db, scheduleId: string, runId: string): Promise<RunChange> =>
  decide(db, scheduleId, runId, (locked, run) => locked.changeRun(run, { backlog: 'dismissed' }));
