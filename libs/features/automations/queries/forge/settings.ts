import type { Db } from '@muster/db';
import { sql } from 'kysely';
import type { ForgeSettings } from '../../contract/triggers.ts';

/** Lets a burst of webhooks share one poll. */
const SOON = sql<string>`now() + interval '2 s'`;

export type Polled = ForgeSettings & { scheduleId: string; cursor: string | null };

/** Its cursor has just been read, which counts as a poll. */
export async function addForgeSettings(tx: Db, polled: Polled): Promise<void> {
  const pollAt = sql<string>`now() + ${polled.pollSeconds} * interval '1 s'`;
  await tx
    .insertInto('forgeTriggers')
    .values({ ...polled, pollAt })
    .execute();
}

export async function changeForgeSettings(tx: Db, scheduleId: string, changes: Partial<ForgeSettings>): Promise<void> {
  await tx
    .updateTable('forgeTriggers')
    .set({ ...changes, pollAt: sql`now()` })
    .where('scheduleId', '=', scheduleId)
    .execute();
}

export const forgeSettingsOf = (db: Db, scheduleId: string): Promise<Polled | undefined> =>
  db.selectFrom('forgeTriggers').selectAll().where('scheduleId', '=', scheduleId).executeTakeFirst();

/** Two polls at once do no harm, since an event's second delivery is a repeat. So they need no lease. */
export async function takeDuePolls(db: Db, limit: number, underWay: readonly string[]): Promise<Polled[]> {
  const { rows } = await sql<Polled>`
    update forge_triggers set poll_at = now() + poll_seconds * interval '1 s'
    where schedule_id in (
      select schedule_id from forge_triggers where poll_at <= now() and schedule_id <> all(${underWay}::uuid[])
      order by poll_at limit ${limit} for update skip locked)
    returning *`.execute(db);
  return rows;
}

export async function moveCursor(db: Db, scheduleId: string, cursor: string): Promise<void> {
  await db.updateTable('forgeTriggers').set({ cursor }).where('scheduleId', '=', scheduleId).execute();
}

export async function postponePoll(db: Db, scheduleId: string, seconds: number): Promise<void> {
  await db
    .updateTable('forgeTriggers')
    .set({ pollAt: sql`greatest(poll_at, now() + ${seconds} * interval '1 s')` })
    .where('scheduleId', '=', scheduleId)
    .execute();
}

/** A GitHub App has one webhook, so what that tells one trigger is news for the workspace's others too. */
export async function pollSoon(db: Db, workspaceId: string, except?: string): Promise<void> {
  const others = db
    .selectFrom('triggers')
    .innerJoin('schedules', 'id', 'scheduleId')
    .select('id')
    .where((eb) => eb.and({ workspaceId, connectionProblem: null }))
    .$if(except !== undefined, (query) => query.where('id', '<>', except ?? ''));
  await db
    .updateTable('forgeTriggers')
    .set({ pollAt: SOON })
    .where('scheduleId', 'in', others)
    .where('pollAt', '>', SOON)
    .execute();
}
