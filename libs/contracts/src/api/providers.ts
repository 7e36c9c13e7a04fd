import { z } from 'zod';
import { line, ModelName, Prices, Time } from '../values.ts';
import { admins, pageOf, pageQuery, route, signedIn } from './route.ts';

export const Dialect = z.enum(['openai-chat']);
export type Dialect = z.infer<typeof Dialect>;

export const ProviderId = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, 'must be 1 to 64 letters, digits, dots, dashes or underscores');

const BaseUrl = line(2000).refine((text) => {
  const url = URL.parse(text);
  return url !== null && ['http:', 'https:'].includes(url.protocol) && !url.username && !url.password;
}, 'must be an http or https URL without a user or password, such as https://api.example.com/v1');

const ApiKey = line(8192).regex(/^[\x20-\x7e]+$/, 'must be plain ASCII; check what was pasted');

const ApiKeyEnv = z
  .string()
  .regex(/^[A-Za-z_]\w{0,127}$/, 'must be the name of an environment variable')
  .refine((name) => !/^MUSTER_/i.test(name), "must not name one of Muster's own MUSTER_ settings");

const Tokens = z.int().min(1).max(1e9);

export const Model = z
  .strictObject({
    id: line(300),
    contextWindow: Tokens.optional(),
    maxOutputTokens: Tokens.optional(),
    prices: Prices.optional(),
  })
  .meta({ id: 'Model' });
export type Model = z.infer<typeof Model>;

const Models = z
  .array(Model)
  .min(1)
  .max(2000)
  .refine((models) => new Set(models.map((model) => model.id)).size === models.length, 'must not repeat an id');

const MaxConcurrency = z.int().min(1).max(10_000);

export const Provider = z
  .object({
    id: z.string(),
    dialect: Dialect,
    baseUrl: z.string(),
    hasApiKey: z.boolean(),
    apiKeyEnv: z.string().nullable(),
    maxConcurrency: z.int().nullable(),
    scripted: z.boolean().meta({ description: 'It plays a fixed script, and is no real model' }),
    models: z.array(Model),
    createdAt: Time,
  })
  .meta({ id: 'Provider' });
export type Provider = z.infer<typeof Provider>;

const oneCredential = z.refine<{ apiKey?: string | null | undefined; apiKeyEnv?: string | null | undefined }>(
  ({ apiKey, apiKeyEnv }) => !(apiKey && apiKeyEnv),
  { path: ['apiKeyEnv'], error: 'give apiKey or apiKeyEnv, not both' },
);

export const Settings = z.object({ defaultModel: z.string().nullable() }).meta({ id: 'Settings' });
export type Settings = z.infer<typeof Settings>;

export const providerRoutes = {
  createProvider: route({
    method: 'POST',
    path: '/v1/providers',
    summary: "Add a provider. If the team has no default model, the provider's first becomes it.",
    access: admins,
    status: 201,
    creates: true,
    body: z
      .strictObject({
        id: ProviderId,
        dialect: Dialect,
        baseUrl: BaseUrl,
        apiKey: ApiKey.optional(),
        apiKeyEnv: ApiKeyEnv.optional(),
        maxConcurrency: MaxConcurrency.optional(),
        scripted: z.boolean().default(false),
        models: Models,
      })
      .check(oneCredential),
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
    summary: 'Change a provider. A new baseUrl needs the key again.',
    access: admins,
    status: 200,
    body: z
      .strictObject({
        baseUrl: BaseUrl,
        apiKey: ApiKey.nullable(),
        apiKeyEnv: ApiKeyEnv.nullable(),
        maxConcurrency: MaxConcurrency.nullable(),
        models: Models,
      })
      .partial()
      .check(oneCredential),
    response: Provider,
  }),
  getSettings: route({
    method: 'GET',
    path: '/v1/settings',
    summary: "Get the team's settings",
    access: signedIn,
    status: 200,
    response: Settings,
  }),
  updateSettings: route({
    method: 'PATCH',
    path: '/v1/settings',
    summary: "Change the team's settings",
    access: admins,
    status: 200,
    body: z.strictObject({ defaultModel: ModelName }),
    response: Settings,
  }),
};
