import type { Connection, Dialect, ProviderConfig, ProviderModel } from '@muster/contracts';
import { DIALECTS, dialectsWhere } from '@muster/dialects';
import { z } from 'zod';
import { layoutOf } from './clouds.ts';
import { endpointOf } from './vendors.ts';

/** Where the catalog says that one model is served. It holds no host to send to, so no sync can move a key to one. */
export interface ListedEndpoint {
  dialect: Dialect;
  /** In place of the path of the provider's base URL. */
  basePath?: string | undefined;
  /** The provider's address in the catalog. Only a provider at that address is known to have this endpoint. */
  providerUrl?: string | undefined;
}

type ModelEndpoint = Pick<ProviderModel, 'dialect' | 'basePath'>;

export const EndpointEntry = z
  .object({ npm: z.string(), api: z.string().max(2000), shape: z.enum(['responses', 'completions']) })
  .partial();

const BY_SHAPE = { responses: 'openai-responses', completions: 'openai-chat' } as const;
const BY_PACKAGE = new Map<string, Dialect>([
  ['@ai-sdk/openai', 'openai-responses'],
  ['@ai-sdk/openai-compatible', 'openai-chat'],
]);

export const dialectOfPackage = (npm: string | undefined): Dialect | undefined =>
  dialectsWhere(({ catalogPackage }) => catalogPackage && catalogPackage === npm)[0];

/** Undefined if the model is served in a format that Muster does not speak, or at another host than its provider. */
export function readEndpoint(
  { npm, api, shape }: z.infer<typeof EndpointEntry>,
  provider: { baseUrl: string | null; dialect: Dialect },
): ListedEndpoint | undefined {
  const byPackage = npm ? (dialectOfPackage(npm) ?? BY_PACKAGE.get(npm)) : provider.dialect;
  const dialect = shape ? BY_SHAPE[shape] : byPackage;
  // A cloud's host has a ${VARIABLE} for the region or the resource.
  const url = api === undefined ? undefined : URL.parse(api.replace(/\$\{\w+\}/, 'variable'));
  if (!dialect || url === null) return undefined;
  if (url && provider.baseUrl && url.origin !== new URL(provider.baseUrl).origin) return undefined;
  return { dialect, basePath: url?.pathname, providerUrl: provider.baseUrl ?? undefined };
}

/** The dialect and path that a model has apart from its provider's. A dialect that a person entered goes first. */
export function endpointFor(
  { baseUrl, cloud, modelEndpoints }: ProviderConfig,
  model: { id: string; dialect?: Dialect | undefined },
  listed: ListedEndpoint | undefined,
): ModelEndpoint {
  const layout = cloud ? layoutOf(cloud) : undefined;
  const isListedHere = layout
    ? layout.takesFromCatalog
    : listed?.providerUrl && endpointOf(listed.providerUrl) === endpointOf(baseUrl);
  const known = modelEndpoints && isListedHere ? listed : undefined;
  const byFamily = modelEndpoints ? layout?.families.find(([pattern]) => pattern.test(model.id))?.[1] : undefined;
  const dialect = model.dialect ?? known?.dialect ?? byFamily;
  const basePath = known?.dialect === dialect && layout?.takesFromCatalog !== 'dialect' ? known?.basePath : undefined;
  return { ...(dialect && { dialect }), ...(basePath && { basePath }) };
}

/** How one model of a provider is reached. The host is always that of the provider's base URL. */
export function connectionTo(
  provider: Connection,
  { dialect = provider.dialect, basePath }: ModelEndpoint,
): Connection {
  const { cloud } = provider;
  if (!cloud && !basePath) return { ...provider, dialect };
  const url = new URL(provider.baseUrl);
  // A gateway in front of a cloud may have a path of its own. People also paste the address of one of the cloud's APIs.
  const prefix = cloud ? url.pathname.replace(/(\/(openai|anthropic))?(\/v1(\/projects\/.*)?)?\/*$/, '') : '';
  const usual = cloud && layoutOf(cloud).paths[DIALECTS[dialect].cloudApi ?? 'openai'];
  url.pathname = prefix + (basePath ?? usual);
  return { ...provider, dialect, baseUrl: url.href };
}
