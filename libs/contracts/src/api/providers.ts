import { z } from 'zod';
import { PeakHours } from '../prices.ts';
import { TurnError } from '../problems.ts';
import {
  HeaderChanges,
  MAX_MODELS,
  Model,
  ModelId,
  ProviderConfig,
  ProviderId,
  ProviderSecrets,
} from '../provider-config.ts';
import { ModelName, Time, Usd } from '../values.ts';
import { admins, pageOf, pageQuery, route, signedIn } from './route.ts';

export const ProviderModel = Model.extend({
  basePath: z
    .string()
    .optional()
    .meta({ description: "From the catalog, in place of the path of its provider's baseUrl" }),
  entered: z.array(z.string()).meta({ description: 'The fields that a person or its server gave' }),
  warnings: z.array(z.string()).optional().meta({ description: 'What looks wrong with the prices that they gave' }),
}).meta({ id: 'ProviderModel' });
export type ProviderModel = z.infer<typeof ProviderModel>;

export const Provider = z
  .object({
    id: z.string(),
    ...ProviderConfig.shape,
    caCert: z.string().nullable(),
    peakHours: PeakHours.nullable(),
    catalogId: z.string().nullable().meta({ description: 'The entry of the catalog that it matches' }),
    hasApiKey: z.boolean(),
    hasBearerToken: z.boolean(),
    hasCloudKey: z.boolean(),
    headerNames: z.array(z.string()),
    proxy: z.string().nullable().meta({ description: 'Without its user and password' }),
    models: z.array(ProviderModel),
    removedModels: z.array(z.string()),
    createdAt: Time,
  })
  .meta({ id: 'Provider' });
export type Provider = z.infer<typeof Provider>;

export const ConnectionTest = z
  .object({
    model: z.string(),
    ok: z.boolean().meta({ description: 'The model answered with the tool call that it was asked for' }),
    textMode: z.boolean(),
    detail: z.string(),
    error: TurnError.nullable(),
    durationMs: z.int(),
    costUsd: Usd.nullable(),
  })
  .meta({ id: 'ConnectionTest' });
export type ConnectionTest = z.infer<typeof ConnectionTest>;

/** Less than the five minutes for which HTTP clients wait for an answer. */
export const FULL_TEST_SECONDS = 270;

export const ProviderCheck = z
  .object({
    name: z.enum([
      'tool call',
      'parallel calls',
      'second step',
      'reasoning',
      'cache',
      'image',
      'pdf',
      'usage',
      'ledger',
    ]),
    status: z.enum(['passed', 'failed', 'skipped']),
    detail: z.string().meta({ description: 'What was seen, or why the check was skipped' }),
    remedy: z.string().nullable().meta({ description: 'Null unless it failed' }),
  })
  .meta({ id: 'ProviderCheck' });
export type ProviderCheck = z.infer<typeof ProviderCheck>;

export const Exchange = z
  .object({
    endpoint: z.string(),
    body: z.unknown(),
    answer: z.string().meta({ description: 'As it arrived, up to about 1 MiB' }),
  })
  .meta({ id: 'Exchange', description: 'A request to a provider and its answer, without headers and secrets' });
export type Exchange = z.infer<typeof Exchange>;

export const FullTest = z
  .object({
    model: z.string(),
    ok: z.boolean().meta({ description: 'No check failed' }),
    checks: z.array(ProviderCheck),
    calls: z.int().meta({ description: 'Without those that were refused for a setting, and sent again without it' }),
    durationMs: z.int(),
    costUsd: Usd.nullable(),
    exchanges: z.array(Exchange).meta({ description: 'Empty unless they were asked for' }),
  })
  .meta({ id: 'FullTest' });
export type FullTest = z.infer<typeof FullTest>;

export const Balance = z
  .object({
    status: z.enum(['fresh', 'stale', 'unknown', 'unsupported']),
    amounts: z.array(z.object({ currency: z.string(), amount: z.string() })).nullable(),
    checkedAt: Time.nullable(),
    ageSeconds: z.int().nullable(),
    problem: z.string().nullable().meta({ description: 'Why it could not be refreshed just now' }),
  })
  .meta({ id: 'Balance' });
export type Balance = z.infer<typeof Balance>;

const Models = z
  .array(Model)
  .max(MAX_MODELS)
  .refine((models) => new Set(models.map((model) => model.id)).size === models.length, 'must not repeat an id');

const { apiKey, bearerToken, cloudKey, proxy } = ProviderSecrets.shape;

/** Null takes a secret away. */
const Changes = z.strictObject({
  ...ProviderConfig.partial().shape,
  apiKey: apiKey.nullable(),
  bearerToken: bearerToken.nullable(),
  cloudKey: cloudKey.nullable(),
  headers: HeaderChanges.nullable().optional(),
  proxy: proxy.nullable(),
});
export type ProviderChanges = z.infer<typeof Changes>;

/** A provider has at most one of these. */
export const CREDENTIAL_FIELDS = ['apiKey', 'apiKeyEnv', 'bearerToken', 'cloudKey', 'ambientCredentials'] as const;

const oneCredential = z.refine<ProviderChanges>(
  (given) => CREDENTIAL_FIELDS.filter((field) => given[field]).length <= 1,
  { path: ['apiKey'], error: 'give only one of apiKey, apiKeyEnv, bearerToken, cloudKey and ambientCredentials' },
);

const Replacement = z.object({
  replacement: ModelName.optional().meta({
    description: "The team's new default model, if this takes the present one away",
  }),
});

export const providerRoutes = {
  createProvider: route({
    method: 'POST',
    path: '/v1/providers',
    summary: "Add a provider. Without models it has the catalog's, or else those that its server lists.",
    access: admins,
    status: 201,
    creates: true,
    body: Changes.extend({
      id: ProviderId,
      models: Models.optional(),
      askServer: z
        .boolean()
        .optional()
        .meta({ description: 'Ask it whether the given models take images and PDFs, where the catalog does not say' }),
    }).check(oneCredential),
    response: Provider,
  }),
  listProviders: route({
    method: 'GET',
    path: '/v1/providers',
    summary: 'List the providers and their models',
    access: signedIn,
    status: 200,
    query: pageQuery(ProviderId),
    response: pageOf(Provider),
  }),
  getProvider: route({
    method: 'GET',
    path: '/v1/providers/{providerId}',
    summary: 'Get a provider',
    access: signedIn,
    status: 200,
    response: Provider,
  }),
  updateProvider: route({
    method: 'PATCH',
    path: '/v1/providers/{providerId}',
    summary: 'Change a provider. A new baseUrl, proxy or caCert needs its credential and headers again.',
    access: admins,
    status: 200,
    body: Changes.check(oneCredential),
    response: Provider,
  }),
  deleteProvider: route({
    method: 'DELETE',
    path: '/v1/providers/{providerId}',
    summary: 'Remove a provider. Its aliases go, its roles inherit again, and its sessions move to the default.',
    access: admins,
    status: 204,
    query: Replacement,
  }),
  listModels: route({
    method: 'GET',
    path: '/v1/providers/{providerId}/models',
    summary: "List a provider's models, by id",
    access: signedIn,
    status: 200,
    query: pageQuery(ModelId),
    response: pageOf(ProviderModel),
  }),
  addModel: route({
    method: 'POST',
    path: '/v1/providers/{providerId}/models',
    summary:
      'Add or restore a model by its id. Given fields are set; those in `forget` come from the catalog again. `If-None-Match: *` refuses an id that is there.',
    creates: true,
    access: admins,
    status: 200,
    body: Model.extend({
      forget: z
        .array(Model.omit({ id: true }).keyof())
        .max(20)
        .optional(),
    }),
    response: ProviderModel,
  }),
  getModel: route({
    method: 'GET',
    path: '/v1/providers/{providerId}/models/{modelId}',
    summary: 'Get a model',
    access: signedIn,
    status: 200,
    response: ProviderModel,
  }),
  updateModel: route({
    method: 'PATCH',
    path: '/v1/providers/{providerId}/models/{modelId}',
    summary: 'Change a model. What is null comes from the catalog again.',
    access: admins,
    status: 200,
    body: Model.omit({ id: true }).extend({
      contextWindow: Model.shape.contextWindow.nullable(),
      maxOutputTokens: Model.shape.maxOutputTokens.nullable(),
      prices: Model.shape.prices.nullable(),
    }),
    response: ProviderModel,
  }),
  removeModel: route({
    method: 'DELETE',
    path: '/v1/providers/{providerId}/models/{modelId}',
    summary: 'Remove a model. No sync brings it back; adding it again does, with what was entered for it.',
    access: admins,
    status: 200,
    query: Replacement,
    response: Provider,
  }),
  discoverModels: route({
    method: 'POST',
    path: '/v1/providers/{providerId}/discover',
    summary: "Add the models that the provider's server lists, except removed ones",
    access: admins,
    status: 200,
    response: Provider,
  }),
  testProvider: route({
    method: 'POST',
    path: '/v1/providers/{providerId}/test',
    summary: 'Ask a model for one small tool call. It is billed like any other call.',
    access: admins,
    status: 200,
    body: z.strictObject({ model: ModelId.optional() }),
    response: ConnectionTest,
  }),
  testProviderFully: route({
    method: 'POST',
    path: '/v1/providers/{providerId}/full-test',
    summary: 'Check tool calls, reasoning, the cache, media and usage. Its calls are billed like any others.',
    access: admins,
    status: 200,
    body: z.strictObject({ model: ModelId.optional(), exchanges: z.boolean().default(false) }),
    response: FullTest,
  }),
  getBalance: route({
    method: 'GET',
    path: '/v1/providers/{providerId}/balance',
    summary: 'What is left on a DeepSeek or OpenRouter account. It is asked for if it is over 5 minutes old.',
    access: admins,
    status: 200,
    query: z.object({ refresh: z.stringbool().optional() }),
    response: Balance,
  }),
};
