import type { Page, PageRequest, Settings } from '@muster/contracts';
import type { Selectable } from 'kysely';
import type { Db } from './database.ts';
import { byId, toPage } from './paging.ts';
import type { Schema } from './schema.ts';

export type ProviderRow = Selectable<Schema['providers']>;
type ProviderFields = Omit<ProviderRow, 'createdAt'>;

/** A key is sealed to its address, so changing the row cannot send it elsewhere. */
export const keyContext = ({ id, baseUrl }: Pick<ProviderRow, 'id' | 'baseUrl'>): string => `provider ${id} ${baseUrl}`;

/** Undefined if the id is taken. */
export const createProvider = (db: Db, provider: ProviderFields): Promise<ProviderRow | undefined> =>
  db
    .insertInto('providers')
    .values({ ...provider, models: JSON.stringify(provider.models) })
    .onConflict((conflict) => conflict.doNothing())
    .returningAll()
    .executeTakeFirst();

export const saveProvider = (db: Db, provider: ProviderFields): Promise<ProviderRow> =>
  db
    .updateTable('providers')
    .set({ ...provider, models: JSON.stringify(provider.models) })
    .where('id', '=', provider.id)
    .returningAll()
    .executeTakeFirstOrThrow();

export const findProvider = (db: Db, id: string): Promise<ProviderRow | undefined> =>
  db.selectFrom('providers').selectAll().where('id', '=', id).executeTakeFirst();

export const lockProvider = (tx: Db, id: string): Promise<ProviderRow | undefined> =>
  tx.selectFrom('providers').selectAll().where('id', '=', id).forUpdate().executeTakeFirst();

export async function listProviders(db: Db, { limit, cursor = '' }: PageRequest): Promise<Page<ProviderRow>> {
  const query = db.selectFrom('providers').selectAll().where('id', '>', cursor).orderBy('id');
  return toPage(await query.limit(limit + 1).execute(), limit, byId);
}

export const getSettings = (db: Db): Promise<Settings> =>
  db.selectFrom('settings').select('defaultModel').executeTakeFirstOrThrow();

export const saveSettings = (db: Db, settings: Settings): Promise<Settings> =>
  db.updateTable('settings').set(settings).returning('defaultModel').executeTakeFirstOrThrow();

export async function offerDefaultModel(db: Db, defaultModel: string): Promise<void> {
  await db.updateTable('settings').set({ defaultModel }).where('defaultModel', 'is', null).execute();
}
