import type { Provider, ProviderModel, User } from '@muster/contracts';
import {
  type Db,
  findProvider,
  listingsOf,
  lockSettings,
  openSecrets,
  type ProviderRow,
  type Sealer,
} from '@muster/db';
import { notFound } from '@muster/gateway-kit';
import { priceWarnings } from '@muster/metering';
import { modelsOf, peakHoursOf } from '@muster/models';

export async function existingProvider(db: Db, id: string): Promise<ProviderRow> {
  const provider = await findProvider(db, id);
  if (!provider) throw notFound('provider');
  return provider;
}

/** A provider as people see it: with its models, and with nothing of its secrets but that they are there. */
export async function providerView(db: Db, sealer: Sealer, provider: ProviderRow): Promise<Provider> {
  const { id, config, catalogId, removed, createdAt } = provider;
  const { apiKey, bearerToken, cloudKey, headers = {}, proxy } = openSecrets(sealer, provider) ?? {};
  const listings = await listingsOf(db, provider);
  function withWarnings(model: ProviderModel): ProviderModel {
    if (!model.prices || !model.entered.includes('prices')) return model;
    const warnings = priceWarnings(model.prices, listings.find(({ facts }) => facts.id === model.id)?.facts.prices);
    return warnings.length ? { ...model, warnings } : model;
  }
  return {
    id,
    ...config,
    catalogId,
    peakHours: peakHoursOf(provider),
    hasApiKey: Boolean(apiKey),
    hasBearerToken: Boolean(bearerToken),
    hasCloudKey: Boolean(cloudKey),
    headerNames: Object.keys(headers),
    proxy: proxy ? new URL(proxy).origin : null,
    models: modelsOf(provider, listings).map(withWarnings),
    removedModels: removed,
    createdAt,
  };
}

/** A gateway's key may be in its address or in the extra body, so only admins see those whole. */
export const redactedFor = ({ role }: Pick<User, 'role'>, provider: Provider): Provider =>
  role === 'admin' ? provider : { ...provider, baseUrl: new URL(provider.baseUrl).origin, extraBody: {}, gzipUrls: [] };

export async function lockProvider(tx: Db, sealer: Sealer, id: string): Promise<Provider> {
  await lockSettings(tx);
  return providerView(tx, sealer, await existingProvider(tx, id));
}
