import { type Balance, type Page, type PageRequest, ProviderSecrets, splitModelName } from '@muster/contracts';
import { type FoundModel, findModel, idsBehind, type ProviderRecord } from '@muster/models';
import type { Sealer } from '@muster/secrets';
import { sql } from 'kysely';
import type { Db } from '../database.ts';
import { byId, toPage } from '../paging.ts';
import { SEALED } from '../secrets/sealed-columns.ts';
import { listingsOf } from './catalog.ts';

export interface StoredProvider extends ProviderRecord {
  sealedSecrets: Buffer;
}

export interface ProviderRow extends StoredProvider {
  createdAt: string;
  /** How much longer it is to be left alone after a 429. */
  pausedMs: number;
}

const COLUMNS = [
  ...(['id', 'config', 'sealedSecrets', 'entered', 'removed', 'catalogId', 'learned', 'createdAt'] as const),
  sql<number>`greatest(extract(epoch from paused_until - now()) * 1000, 0)::int`.as('pausedMs'),
];

type Addressed = { id: string; config: { baseUrl: string } };

const { contextOf } = SEALED.provider;

export const sealSecrets = (sealer: Sealer, provider: Addressed, secrets: ProviderSecrets): Buffer =>
  sealer.seal(JSON.stringify(secrets), contextOf(provider));

/** Undefined if they were sealed under another key. */
export function openSecrets(
  sealer: Sealer,
  provider: Addressed & { sealedSecrets: Buffer },
): ProviderSecrets | undefined {
  return ProviderSecrets.safeParse(sealer.tryOpenJson(provider.sealedSecrets, contextOf(provider))).data;
}

const toColumns = ({ id, config, sealedSecrets, entered, removed, catalogId }: StoredProvider) => ({
  id,
  sealedSecrets,
  catalogId,
  config: JSON.stringify(config),
  entered: JSON.stringify(entered),
  removed: JSON.stringify(removed),
});

/** Undefined if the id is taken. */
export const createProvider = (db: Db, provider: StoredProvider): Promise<ProviderRow | undefined> =>
  db
    .insertInto('providers')
    .values(toColumns(provider))
    .onConflict((conflict) => conflict.doNothing())
    .returning(COLUMNS)
    .executeTakeFirst();

/** What was learned is forgotten, since a new key or address may not refuse the same. */
export const saveProvider = (db: Db, provider: StoredProvider): Promise<ProviderRow> =>
  db
    .updateTable('providers')
    .set({ ...toColumns(provider), learned: '{}' })
    .where('id', '=', provider.id)
    .returning(COLUMNS)
    .executeTakeFirstOrThrow();

export async function deleteProvider(db: Db, id: string): Promise<void> {
  await db.deleteFrom('providers').where('id', '=', id).execute();
}

export const findProvider = (db: Db, id: string): Promise<ProviderRow | undefined> =>
  db.selectFrom('providers').select(COLUMNS).where('id', '=', id).executeTakeFirst();

/** Without its secrets, which the scheduler may not read. */
export const findProviderRecord = (db: Db, id: string): Promise<ProviderRecord | undefined> =>
  db
    .selectFrom('providers')
    .select(['id', 'config', 'entered', 'removed', 'catalogId'])
    .where('id', '=', id)
    .executeTakeFirst();

export async function listProviders(db: Db, { limit, cursor = '' }: PageRequest): Promise<Page<ProviderRow>> {
  const query = db.selectFrom('providers').select(COLUMNS).where('id', '>', cursor).orderBy('id');
  return toPage(await query.limit(limit + 1).execute(), limit, byId);
}

export interface ModelAt {
  provider: ProviderRow;
  found: FoundModel;
}

/** A provider's model, with what the catalog knows of it. */
export const findModelOf = async (db: Db, provider: ProviderRecord, modelId: string): Promise<FoundModel | undefined> =>
  findModel(provider, await listingsOf(db, provider, idsBehind(provider, modelId)), modelId);

/** The model that `provider/id` names. */
export async function findModelAt(db: Db, name: string): Promise<ModelAt | undefined> {
  const { providerId, modelId } = splitModelName(name);
  const provider = await findProvider(db, providerId);
  const found = provider && (await findModelOf(db, provider, modelId));
  return found && { provider, found };
}

export async function pauseProvider(db: Db, id: string, ms: number): Promise<void> {
  await sql`update providers set paused_until = greatest(paused_until, now() + ${ms} * interval '1 ms') where id = ${id}`.execute(
    db,
  );
}

export async function saveLearnedQuirks(db: Db, id: string, modelId: string, quirks: object): Promise<void> {
  const merged = sql`coalesce(learned -> ${modelId}::text, '{}') || ${JSON.stringify(quirks)}::jsonb`;
  await sql`update providers set learned = jsonb_set(learned, array[${modelId}::text], ${merged}) where id = ${id}`.execute(
    db,
  );
}

/** Null makes the balance unknown. */
export async function saveBalance(db: Db, id: string, amounts: Balance['amounts']): Promise<void> {
  const values = amounts
    ? { balance: JSON.stringify(amounts), balanceAt: sql<string>`now()` }
    : { balance: null, balanceAt: null };
  await db.updateTable('providers').set(values).where('id', '=', id).execute();
}

export const findBalance = (
  db: Db,
  id: string,
): Promise<Pick<Balance, 'amounts' | 'checkedAt' | 'ageSeconds'> | undefined> =>
  db
    .selectFrom('providers')
    .select([
      'balance as amounts',
      'balanceAt as checkedAt',
      sql<number | null>`floor(extract(epoch from now() - balance_at))::int`.as('ageSeconds'),
    ])
    .where('id', '=', id)
    .executeTakeFirst();
