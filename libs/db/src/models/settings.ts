import { DEFAULT_SETTINGS, type Settings } from '@muster/contracts';
import { atomically, type Db } from '../database.ts';

export async function getSettings(db: Db): Promise<Settings> {
  return { ...DEFAULT_SETTINGS, ...(await db.selectFrom('settings').select('team').executeTakeFirstOrThrow()).team };
}

export async function saveSettings(tx: Db, settings: Settings): Promise<Settings> {
  await tx
    .updateTable('settings')
    .set({ team: JSON.stringify(settings) })
    .execute();
  return settings;
}

export async function lockSettings(tx: Db): Promise<Settings> {
  await tx.selectFrom('settings').select('team').forUpdate().execute();
  return getSettings(tx);
}

/** Changes to providers, the catalog and the team's settings refer to each other, so they are made one at a time. */
export function changeModels<Result>(db: Db, change: (tx: Db, settings: Settings) => Promise<Result>): Promise<Result> {
  return atomically(db, async (tx) => change(tx, await lockSettings(tx)));
}
