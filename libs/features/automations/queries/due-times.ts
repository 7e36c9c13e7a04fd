import { randomUUIDv7 } from 'node:crypto';
import { sql } from 'kysely';
import type { RunTrigger } from '../contract/run-values.ts';
import { sortDueTimes } from '../rules/due.ts';
import { NOT_STARTED } from '../rules/messages.ts';
import { clockOf } from '../rules/timing.ts';
import type { LockedSchedule, RunRow } from './locked-schedule.ts';

const BATCH = 2000;

async function addMissed({ tx, schedule, now, events }: LockedSchedule, missed: number[]): Promise<number> {
  if (!missed.length) return 0;
  const { numAffectedRows } = await sql`
    insert into runs (id, schedule_id, due_at, trigger, status, cause, reason, lateness_ms)
    select id, ${schedule.id}, to_timestamp(due / 1000), 'timer', 'missed', 'late', ${NOT_STARTED.late}, ${now} - due
    from unnest(${missed.map(() => randomUUIDv7())}::uuid[], ${missed}::bigint[]) m(id, due) on conflict do nothing`.execute(
    tx,
  );
  events.push({ kind: 'ended', status: 'missed', cause: 'late', count: Number(numAffectedRows) });
  return Number(numAffectedRows);
}

export const isBehind = ({ schedule, now }: LockedSchedule): boolean => Date.parse(schedule.nextDueAt ?? '') <= now;

/**
 * One batch. The rows and the place to go on from are written together, so each due time gets exactly one.
 * Returns the due time that is not too late yet, whose row is the caller's to add.
 */
export async function takeDueTimes(locked: LockedSchedule): Promise<number | undefined> {
  const { schedule, now } = locked;
  const { missed, timely, next } = sortDueTimes(clockOf(schedule), Date.parse(schedule.nextDueAt ?? ''), now, BATCH);
  await locked.change({
    nextDueAt: new Date(next).toISOString(),
    untold: schedule.untold + (await addMissed(locked, missed)),
  });
  return timely;
}

/** A row that counts as skipped until it is started. Undefined if that due time has its row already. */
export function addRun(
  { tx, schedule, now }: LockedSchedule,
  due: number,
  trigger: RunTrigger,
): Promise<RunRow | undefined> {
  const row = { id: randomUUIDv7(), scheduleId: schedule.id, dueAt: new Date(due).toISOString(), trigger };
  return tx
    .insertInto('runs')
    .values({ ...row, status: 'skipped', latenessMs: Math.max(now - due, 0) })
    .onConflict((conflict) => conflict.doNothing())
    .returningAll()
    .executeTakeFirst();
}

/** What fell due before a pause is not paused time, and no scheduler will come back for it. */
export async function closeDueTimes(locked: LockedSchedule): Promise<void> {
  while (isBehind(locked)) {
    const timely = await takeDueTimes(locked);
    const run = timely && (await addRun(locked, timely, 'timer'));
    if (run) await locked.changeRun(run, { reason: 'The schedule was paused before it could begin.' });
  }
}
