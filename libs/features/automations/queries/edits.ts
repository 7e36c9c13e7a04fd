import { randomUUIDv7 } from 'node:crypto';
import { Refusal, type User } from '@muster/contracts';
import type { Sealer } from '@muster/db';
import { atomically, type Db } from '@muster/db';
import { sealAddress } from '@muster/features/notifications/queries';
import type { NewSchedule, Schedule, ScheduleChanges, TimingFields } from '../contract/schedules.ts';
import { dueAfterEdit } from '../rules/due.ts';
import { isTrigger, NOT_STARTED } from '../rules/messages.ts';
import { clockOf, readTiming, type Timing } from '../rules/timing.ts';
import { clockIn, LockedSchedule, type RunRow } from './locked-schedule.ts';
import { withSchedule } from './manual-runs.ts';
import { pause, withdrawNotifications } from './notifications.ts';
import { requireUnarchived, workspaceOfOwner } from './starting.ts';

const MAX_SCHEDULES = { member: 100, admin: 5000 };

const iso = (time: number): string => new Date(time).toISOString();

/** A trigger has neither a timing nor due times. */
function timingOf(schedule: Pick<Schedule, 'kind'>, fields: TimingFields, before?: Timing): Timing {
  if (!isTrigger(schedule)) return readTiming(fields, before);
  const given = (['cron', 'timeZone', 'everySeconds'] as const).find((name) => fields[name] !== undefined);
  if (given) throw new Refusal('invalid_request', `${given}: a trigger runs for its deliveries, and has no times.`);
  return { cron: null, timeZone: null, everySeconds: null };
}

const firstDueAt = (schedule: Pick<Schedule, 'kind'> & Timing, now: number): string | null =>
  isTrigger(schedule) ? null : iso(clockOf(schedule)(now));

export async function createSchedule(
  db: Db,
  owner: User,
  {
    delivery: _,
    kind = 'timer',
    paused,
    checks,
    ...fields
  }: NewSchedule & Partial<Pick<Schedule, 'kind'> & { maxRunning: number }>,
  id = randomUUIDv7(),
): Promise<string> {
  const most = MAX_SCHEDULES[owner.role === 'admin' ? 'admin' : 'member'];
  const own = await db
    .selectFrom('schedules')
    .select('id')
    .where('userId', '=', owner.id)
    .where('removedAt', 'is', null)
    .execute();
  if (own.length >= most)
    throw new Refusal('conflict', `You have ${most} schedules and triggers, which is the limit. Delete one first.`);
  const timing = timingOf({ kind }, fields);
  await db
    .insertInto('schedules')
    .values({
      ...fields,
      ...timing,
      id,
      kind,
      userId: owner.id,
      tools: [...new Set(fields.tools)],
      checks: JSON.stringify(checks),
      ...(paused ? { pausedFor: 'person' } : { nextDueAt: firstDueAt({ kind, ...timing }, await clockIn(db)) }),
    })
    .execute();
  return id;
}

type Changes = Omit<ScheduleChanges, 'delivery' | 'tools' | 'workspaceId'> & TimingFields;

export const updateSchedule = (db: Db, id: string, { checks, ...changes }: Changes): Promise<void> =>
  withSchedule(db, id, async (locked) => {
    const { schedule, now } = locked;
    const timing = timingOf(schedule, changes, schedule);
    const nextDueAt = schedule.nextDueAt && iso(dueAfterEdit(schedule, Date.parse(schedule.nextDueAt), timing, now));
    if (changes.catchUp && changes.catchUp !== schedule.catchUp) await locked.clearBacklog('queued');
    await locked.change({ ...changes, ...timing, nextDueAt, checks: checks && JSON.stringify(checks), failures: 0 });
  });

interface DeliveryChange {
  delivery: NonNullable<ScheduleChanges['delivery']> | null;
  /** Where the console is, for links. */
  origin: string;
  trusted: boolean;
}

/** Returns the secret that signs, if the address is new. */
export const setDelivery = (
  db: Db,
  sealer: Sealer,
  scheduleId: string,
  { delivery, origin, trusted }: DeliveryChange,
): Promise<string | undefined> =>
  withSchedule(db, scheduleId, async (locked) => {
    const { tx, schedule } = locked;
    if (delivery && !delivery.url && !schedule.deliverWhen)
      throw new Refusal('invalid_request', 'delivery.url: this schedule has none yet.');
    await locked.change({ deliverWhen: delivery && (delivery.when ?? schedule.deliverWhen ?? 'always') });
    if (!delivery) return void (await tx.deleteFrom('webhooks').where('scheduleId', '=', scheduleId).execute());
    const { url, format } = delivery;
    if (!url)
      return void (await tx
        .updateTable('webhooks')
        .set({ format, origin })
        .where('scheduleId', '=', scheduleId)
        .execute());
    const { secret, ...address } = sealAddress(sealer, scheduleId, url);
    await tx
      .insertInto('webhooks')
      .values({
        ...address,
        id: scheduleId,
        scheduleId,
        name: '',
        types: [],
        format: format ?? 'json',
        origin,
        trusted,
      })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ ...address, format, origin, trusted }))
      .execute();
    return secret;
  });

export const pauseSchedule = (db: Db, id: string): Promise<void> =>
  withSchedule(db, id, (locked) => pause(locked, 'person'));

/** It goes on from now, so the time that it was paused is not missed. */
export const resumeSchedule = (db: Db, id: string): Promise<void> =>
  withSchedule(db, id, async (locked) => {
    if (!locked.schedule.pausedFor) return;
    await requireUnarchived(locked);
    if (!(await workspaceOfOwner(locked)))
      throw new Refusal(
        'conflict',
        `${NOT_STARTED.no_rights} Give them that right back, or make a schedule of your own.`,
      );
    await locked.change({ pausedFor: null, failures: 0, nextDueAt: firstDueAt(locked.schedule, locked.now) });
    await withdrawNotifications(locked, 'schedule.paused');
  });

/** Those that the user may no longer run. If a crash comes before this, each is paused at its next due time or delivery. */
export async function pauseSchedulesOf(db: Db, userId: string): Promise<void> {
  for (const { id } of await db
    .selectFrom('schedules')
    .select('id')
    .where('userId', '=', userId)
    .where('pausedFor', 'is', null)
    .where('removedAt', 'is', null)
    // The caller's transaction may hold them all, and must not meet another that takes them the other way round.
    .orderBy('id')
    .execute())
    await atomically(db, (tx) =>
      LockedSchedule.take(tx, id, 'wait').then((locked) => locked && workspaceOfOwner(locked)),
    );
}

/** Returns the runs that were going, whose turns are the caller's to cancel in the same transaction. */
export const deleteSchedule = (db: Db, id: string): Promise<RunRow[]> =>
  withSchedule(db, id, async (locked) => {
    const going = await locked.runs.where('status', '=', 'running').execute();
    await locked.change({ removedAt: locked.at(), nextDueAt: null, untold: 0, prompt: '', checks: '[]' });
    await withdrawNotifications(locked, 'run.failed', 'run.missed', 'schedule.paused');
    for (const table of ['runs', 'rules', 'budgets', 'webhooks', 'triggers'] as const)
      await locked.tx.deleteFrom(table).where('scheduleId', '=', id).execute();
    return going;
  });

/** In the order in which they are to be locked. */
export async function schedulesIn(db: Db, workspaceId: string): Promise<string[]> {
  const live = db.selectFrom('schedules').select('id').where('removedAt', 'is', null);
  return (await live.where('workspaceId', '=', workspaceId).orderBy('id').execute()).map(({ id }) => id);
}
