import {
  type CatalogProvider,
  DEFAULT_DIALECT,
  type Dialect,
  type Model,
  PeakHours,
  type ProviderChanges,
  type ProviderConfig,
  type ProviderModel,
  Refusal,
} from '@muster/contracts';
import { DIALECTS, dialectsWhere, type Quirks } from '@muster/dialects';
import { layoutOf } from './clouds.ts';
import { endpointFor, type ListedEndpoint } from './model-endpoint.ts';
import { endpointOf, isUsualLocalPort, VENDORS, vendorAt } from './vendors.ts';

/** A provider as it is stored. What people entered is kept apart from the catalog, so no sync can overwrite it. */
export interface ProviderRecord {
  id: string;
  config: ProviderConfig;
  entered: Model[];
  removed: string[];
  catalogId: string | null;
  /** By model: what its server's refusals have shown. */
  learned?: Record<string, Quirks>;
}

/** A model of the provider's entry in the catalog. */
export interface Listing {
  facts: Model & { endpoint?: ListedEndpoint | undefined };
  offered: boolean;
}

type Naming = Pick<ProviderConfig, 'baseUrl' | 'catalog' | 'cloud'>;

/** By endpoint or by the provider's name, and never by a model's id: resellers reuse those at other prices. */
export function matchCatalog(
  id: string,
  { baseUrl, catalog, cloud }: Naming,
  entries: readonly CatalogProvider[],
): string | null {
  if (catalog !== null) return catalog || null;
  if (cloud) return layoutOf(cloud).catalogId;
  const endpoint = isUsualLocalPort(baseUrl) ? undefined : endpointOf(baseUrl);
  const atEndpoint = entries
    .filter((entry) => entry.baseUrl && endpointOf(entry.baseUrl) === endpoint)
    .map((entry) => entry.id);
  const byName = entries.find((entry) => entry.id === id.toLowerCase())?.id;
  if (byName && atEndpoint.includes(byName)) return byName;
  // A vendor's subscription plans share its endpoint, under longer names.
  const atHost = entries.find((entry) => entry.id === vendorAt(baseUrl))?.id;
  return atEndpoint.sort((a, b) => a.length - b.length)[0] ?? atHost ?? byName ?? null;
}

/** Whose rules apply to a provider, with or without a catalog. A cloud has its own, whoever's prices it is given. */
export const vendorOf = ({ id, config, catalogId }: ProviderRecord): string =>
  (config.cloud ? layoutOf(config.cloud).catalogId : vendorAt(config.baseUrl)) ??
  catalogId ??
  (config.catalog === false ? '' : id.toLowerCase());

function usualDialect(name: string, baseUrl: string, entries: readonly CatalogProvider[]): Dialect {
  const endpoint = endpointOf(baseUrl);
  const official = [...VENDORS.values(), ...entries].find(
    (known) => known.baseUrl && endpointOf(known.baseUrl) === endpoint,
  );
  const dialect = (official ?? VENDORS.get(name))?.dialect ?? DEFAULT_DIALECT;
  const isLikely = DIALECTS[dialect].isLikelyAt?.({ baseUrl, isOfficial: official !== undefined }) ?? true;
  return isLikely ? dialect : DEFAULT_DIALECT;
}

/** Whether a provider that is added without models should have the catalog's. If not, its server is asked for them. */
export function followsCatalog(
  { config, catalogId }: ProviderRecord,
  byNameAlone: boolean,
  entries: readonly CatalogProvider[],
): boolean {
  const listedAt = entries.find(({ id }) => id === catalogId)?.baseUrl;
  const isSelfHosted = config.free || [config.baseUrl, listedAt].some((url) => url && isUsualLocalPort(url));
  // One that is added before the first sync gets its models with that.
  return !isSelfHosted && !config.cloud && (catalogId !== null || (byNameAlone && !entries.length));
}

/** Why the provider's dialect cannot do what its settings ask, if it cannot. */
export function dialectProblem({ dialect, websocket, cloud }: ProviderConfig): string | undefined {
  if (cloud && websocket) return 'websocket: a cloud is reached over HTTP only.';
  if (cloud && !DIALECTS[dialect].cloudApi) return `dialect: no cloud speaks ${dialect}.`;
  if (!websocket || DIALECTS[dialect].socket) return undefined;
  return `websocket: only the dialect ${dialectsWhere(({ socket }) => socket).join(' or ')} has one.`;
}

/** A new provider's settings. For one that is known, its name is enough. */
export function newConfig(id: string, given: ProviderChanges, entries: readonly CatalogProvider[]): ProviderConfig {
  const name = given.catalog || id.toLowerCase();
  const layout = given.cloud && layoutOf(given.cloud);
  const baseUrl =
    given.baseUrl ??
    layout?.origin ??
    entries.find((entry) => entry.id === name)?.baseUrl ??
    VENDORS.get(name)?.baseUrl;
  if (!baseUrl) {
    const why = entries.length
      ? `the catalog has no address for ${name}`
      : `${name} is not built in and the catalog has not been synced`;
    throw new Refusal('invalid_request', `baseUrl: must be given, since ${why}.`);
  }
  return {
    dialect: layout?.dialect ?? usualDialect(name, baseUrl, entries),
    baseUrl,
    cloud: given.cloud,
    modelEndpoints: !given.dialect,
    apiKeyEnv: null,
    extraBody: {},
    caCert: null,
    websocket: false,
    gzipUrls: [],
    cacheTtl: '5m',
    maxConcurrency: null,
    catalog: null,
    followCatalog: false,
    free: false,
    peakHours: null,
    scripted: false,
  };
}

export function peakHoursOf(provider: ProviderRecord): PeakHours | null {
  const { peakHours } = provider.config;
  if (peakHours === false) return null;
  const usual = VENDORS.get(vendorOf(provider))?.peakHours;
  return peakHours ? (PeakHours.safeParse({ holidays: [], ...usual, ...peakHours }).data ?? null) : (usual ?? null);
}

/** The provider's models: what people entered, over what the catalog says, less what was removed. */
export function modelsOf({ config, entered, removed }: ProviderRecord, listings: readonly Listing[]): ProviderModel[] {
  const facts = new Map(listings.map((listing) => [listing.facts.id, listing.facts]));
  const own = new Map(entered.map((model) => [model.id, model]));
  const followed = config.followCatalog
    ? listings.filter(({ offered }) => offered).map((listing) => listing.facts.id)
    : [];
  const free = config.free && { prices: { input: '0', output: '0', fast: { input: '0', output: '0' } } };
  return [...new Set([...own.keys(), ...followed])]
    .filter((id) => !removed.includes(id))
    .map((id) => {
      const { id: _, ...given } = own.get(id) ?? { id };
      const { endpoint: listed, ...known }: Listing['facts'] = facts.get(id) ?? { id };
      const endpoint = endpointFor(config, { id, dialect: given.dialect }, listed);
      // A reseller may want fast mode asked for in a way that this dialect does not have.
      const lacksFastMode =
        known.fastField && known.fastField !== DIALECTS[endpoint.dialect ?? config.dialect].fastField;
      return {
        ...known,
        ...endpoint,
        ...(lacksFastMode && { fastMode: false }),
        ...free,
        ...given,
        entered: Object.keys(given),
      };
    });
}
