import { z } from 'zod';
import { Cloud, CloudKey } from './clouds.ts';
import { Dialect } from './dialects.ts';
import { PeakHours, Prices } from './prices.ts';
import { Similarity } from './search.ts';
import { Effort, line, recordOf } from './values.ts';

export const ProviderId = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, 'must be 1 to 64 letters, digits, dots, dashes or underscores');

export const HttpUrl = line(2000).refine((text) => {
  const url = URL.parse(text);
  return url !== null && ['http:', 'https:'].includes(url.protocol) && !url.username && !url.password;
}, 'must be an http or https URL without a user or password, such as https://api.example.com/v1');

export const ModelId = line(300);
export const Tokens = z.int().min(1).max(1e9);

/** What is known of a model, from a person or from the catalog. */
export const Model = z
  .strictObject({
    id: ModelId,
    name: line(300).optional(),
    dialect: Dialect.optional().meta({ description: "In place of its provider's" }),
    contextWindow: Tokens.optional(),
    maxOutputTokens: Tokens.optional(),
    prices: Prices.optional(),
    reasons: z.boolean().optional().meta({ description: 'It can think before it answers' }),
    efforts: z.array(Effort).max(7).optional().meta({ description: 'Any other becomes the nearest of these' }),
    defaultEffort: Effort.optional(),
    thinking: z.enum(['effort', 'budget', 'switch']).optional().meta({ description: 'How its thinking is controlled' }),
    sampling: z.boolean().optional().meta({ description: 'It takes temperature and topP' }),
    fastMode: z.boolean().optional().meta({ description: 'It has a fast mode' }),
    fastField: z.enum(['service_tier', 'speed']).optional().meta({ description: 'How the catalog says to ask for it' }),
    vision: z.boolean().optional().meta({ description: 'It takes images' }),
    pdf: z.boolean().optional().meta({ description: 'It takes PDF files' }),
    audio: z.boolean().optional().meta({ description: 'It takes audio' }),
    video: z.boolean().optional().meta({ description: 'It takes video' }),
    textMode: z.boolean().optional().meta({ description: 'It writes tool calls in its reply' }),
    programs: z.boolean().optional().meta({ description: 'It is offered run_code. That is the default.' }),
    directTools: z
      .boolean()
      .optional()
      .meta({ description: 'It is offered every tool directly; by default in text mode and with a window under 32k' }),
    customTools: z.boolean().optional().meta({ description: "It takes Responses' custom text tools" }),
    echoReasoning: z.boolean().optional().meta({ description: 'It wants reasoning_content back, even when empty' }),
    similarity: Similarity.optional(),
  })
  .meta({ id: 'Model' });
export type Model = z.infer<typeof Model>;

export const MAX_MODELS = 2000;

const OWN_FIELDS = [
  'model',
  'messages',
  'input',
  'instructions',
  'system',
  'tools',
  'stream',
  'store',
  'previous_response_id',
];
const MAX_BODY_CHARS = 16_384;

function isStorable(value: unknown, levels = 16): boolean {
  if (typeof value === 'string') return value.isWellFormed() && !value.includes('\0');
  if (typeof value !== 'object' || !value) return true;
  return (
    levels > 0 &&
    Object.entries(value)
      .flat()
      .every((inner) => isStorable(inner, levels - 1))
  );
}

const ExtraBody = recordOf(z.unknown(), 1000)
  .refine((body) => isStorable(body), {
    error: 'must hold no NUL or broken characters, nor nest over 16 levels',
    abort: true,
  })
  .refine(
    (body) => JSON.stringify(body).length <= MAX_BODY_CHARS,
    `must be at most ${MAX_BODY_CHARS} characters as JSON`,
  )
  .refine((body) => !OWN_FIELDS.some((field) => field in body), `must not set ${OWN_FIELDS.join(', ')}`);

const Certificates = z
  .string()
  .max(256 * 1024)
  .transform((text) => text.match(/-----BEGIN CERTIFICATE-----[\w+/=\s]+-----END CERTIFICATE-----/g)?.join('\n') ?? '')
  .pipe(z.string().min(1, 'must be PEM text, with a line -----BEGIN CERTIFICATE-----'));

const ApiKeyEnv = z
  .string()
  .regex(/^[A-Za-z_]\w{0,127}$/, 'must be the name of an environment variable')
  .refine((name) => !/^MUSTER_/i.test(name), "must not name one of Muster's own MUSTER_ settings");

/** How a provider is reached, less its secrets. */
export const Connection = z.object({
  dialect: Dialect,
  baseUrl: HttpUrl,
  apiKeyEnv: ApiKeyEnv.nullable(),
  cloud: Cloud.nullish(),
  ambientCredentials: z
    .boolean()
    .optional()
    .meta({ description: "It uses the cloud's credentials that the agent-worker finds, such as an instance's role" }),
  extraBody: ExtraBody.meta({ description: 'Merged into every request. Null takes a field out.' }),
  caCert: Certificates.nullable(),
  websocket: z.boolean().meta({ description: 'Use Responses over WebSocket' }),
  gzipUrls: z
    .array(HttpUrl)
    .max(20)
    .meta({ description: 'Requests to exactly these URLs are compressed, from 64 KiB' }),
  cacheTtl: z.enum(['5m', '1h', 'off']).meta({ description: 'For the cache marks that Claude and Qwen need' }),
});
export type Connection = z.infer<typeof Connection>;

export const ProviderConfig = Connection.extend({
  maxConcurrency: z.int().min(1).max(10_000).nullable(),
  timeoutSeconds: z
    .int()
    .min(1)
    .max(3600)
    .nullish()
    .meta({ description: 'How long it may take to begin an answer. Default: 120, or 600 if it is self-hosted' }),
  catalog: z
    .union([z.literal(false), ProviderId], "must be a provider's id in the catalog, or false")
    .nullable()
    .meta({
      description: 'Whose entry in the catalog applies. Null matches on baseUrl, then on id; false means none.',
    }),
  followCatalog: z.boolean().meta({ description: "It has all of that entry's models, and not only those entered" }),
  modelEndpoints: z.boolean().optional().meta({
    description:
      'A model has the dialect and path that the catalog or the cloud gives it. On unless a dialect is named.',
  }),
  free: z.boolean().meta({ description: 'Its models cost $0, unless prices are entered' }),
  peakHours: z
    .union([z.literal(false), PeakHours.partial()])
    .nullable()
    .meta({ description: "Null means the vendor's own, and false none. Missing fields come from the vendor's." }),
  scripted: z.boolean().meta({ description: 'It plays a fixed script, and is no real model' }),
});
export type ProviderConfig = z.infer<typeof ProviderConfig>;

const HeaderValue = line(8192).regex(/^[\x20-\x7e]+$/, 'must be plain ASCII; check what was pasted');
const OWN_HEADERS =
  /^((proxy-)?authorization|x-api-key|host|connection|keep-alive|upgrade|expect|(accept|transfer)-encoding|content-.*|sec-websocket-.*)$/i;

export const MAX_HEADERS = 30;

export const HeaderChanges = recordOf(HeaderValue.nullable(), MAX_HEADERS)
  .refine(
    (headers) => Object.keys(headers).every((name) => /^[\w-]{1,100}$/.test(name)),
    'must have names of letters, digits and dashes',
  )
  .refine(
    (headers) => !Object.keys(headers).some((name) => OWN_HEADERS.test(name)),
    'must not set what Muster sets itself. Give a credential as apiKey or bearerToken.',
  )
  .meta({ description: 'Those that are not named stay, and null takes one away' });

export const ProviderSecrets = z
  .object({
    apiKey: HeaderValue,
    bearerToken: HeaderValue.meta({ description: 'Sent as Authorization: Bearer, whatever the dialect' }),
    cloudKey: CloudKey,
    headers: z.record(z.string(), HeaderValue),
    proxy: line(2000).refine(
      (text) => /^https?:$/.test(URL.parse(text)?.protocol ?? ''),
      'must be an http or https URL',
    ),
  })
  .partial();
export type ProviderSecrets = z.infer<typeof ProviderSecrets>;
