import { randomUUIDv7 } from 'node:crypto';
import { BACKLOG, clockOf, describeMissed, NOT_STARTED, reckon } from '@muster/schedules';
import { sql } from 'kysely';
import { atomically, type Db } from '../database.ts';
import { isBusy } from './ending.ts';
import { Locked, type RunNews } from './locked.ts';
import { tell } from './notices.ts';
import { retry, start, startNew } from './starting.ts';

export { NEWS_LINES, type RunNews } from './locked.ts';

const BATCH = 2000;

async function addMissed({ tx, schedule, now, news }: Locked, missed: number[]): Promise<number> {
  if (!missed.length) return 0;
  const { numAffectedRows } = await sql`
    insert into runs (id, schedule_id, due_at, trigger, status, cause, reason, lateness_ms)
    select id, ${schedule.id}, to_timestamp(due / 1000), 'timer', 'missed', 'late', ${NOT_STARTED.late}, ${now} - due
    from unnest(${missed.map(() => randomUUIDv7())}::uuid[], ${missed}::bigint[]) m(id, due) on conflict do nothing`.execute(
    tx,
  );
  news.push({ kind: 'ended', status: 'missed', cause: 'late', count: Number(numAffectedRows) });
  return Number(numAffectedRows);
}

const isBehind = ({ schedule, now }: Locked): boolean => Date.parse(schedule.nextDueAt ?? '') <= now;

/** The rows and the place to go on from are written together, so each due time gets exactly one. */
async function takeDueTimes(locked: Locked): Promise<void> {
  const { schedule, now } = locked;
  const { missed, timely, next } = reckon(clockOf(schedule), Date.parse(schedule.nextDueAt ?? ''), now, BATCH);
  await locked.change({
    nextDueAt: new Date(next).toISOString(),
    untold: schedule.untold + (await addMissed(locked, missed)),
  });
  if (timely) await startNew(locked, timely, 'timer');
}

/** Once for an outage, however many batches it took. */
async function tellOfMissed(locked: Locked): Promise<void> {
  const { name, untold: total, pausedFor, catchUp: chosen } = locked.schedule;
  const catchUp = pausedFor ? 'none' : chosen;
  const { as: backlog, count } = BACKLOG[catchUp];
  const latest = await locked.runs
    .where('status', '=', 'missed')
    .orderBy('dueAt', 'desc')
    .limit(Math.min(count, total))
    .execute();
  await locked.clearBacklog('offered', 'queued');
  for (const run of latest) await locked.changeRun(run, { backlog });
  await locked.change({ untold: 0 });

  const isSkipped =
    catchUp === 'latest' &&
    latest[0] &&
    (await start(locked, { ...latest[0], backlog }, 'catch_up')).status === 'skipped';
  const [last, before] = latest;
  await tell(locked, 'run.missed', describeMissed(name, total, isSkipped ? undefined : catchUp), {
    ...{ total: String(total), catchUp },
    ...{
      lastRunId: last?.id ?? null,
      lastDueAt: last?.dueAt ?? null,
      previousRunId: before?.id ?? null,
      previousDueAt: before?.dueAt ?? null,
    },
  });
}

/**
 * Does all that is due for one schedule, or one batch of it. Any number of schedulers may call this at any time: it
 * reads what to do from Postgres, under the schedule's lock.
 */
export function advanceSchedule(db: Db, id: string): Promise<{ news: RunNews[]; hasMore: boolean }> {
  return atomically(db, async (tx) => {
    const locked = await Locked.take(tx, id, 'skip');
    if (!locked) return { news: [], hasMore: false };
    await isBusy(locked);
    if (isBehind(locked)) await takeDueTimes(locked);
    if (isBehind(locked)) return { news: locked.news, hasMore: true };
    if (locked.schedule.untold) await tellOfMissed(locked);
    for (const run of await locked.runs
      .where('retryStatus', '=', 'pending')
      .where('retryAt', '<=', locked.at())
      .orderBy('retryAt')
      .execute())
      await retry(locked, run);
    const queued = await locked.runs.where('backlog', '=', 'queued').orderBy('dueAt').limit(1).executeTakeFirst();
    if (queued && !(await isBusy(locked))) await start(locked, queued, 'catch_up');
    return { news: locked.news, hasMore: false };
  });
}
