import type { Dialect } from '../dialect.ts';
import { openAiEmbeddings } from '../openai-chat/embeddings.ts';
import { decoder } from './decode.ts';
import { encode } from './encode.ts';

export const dialect: Dialect = {
  path: 'messages',
  framing: 'sse',
  encode,
  decoder,
  outputLimitFields: ['max_tokens'],
  carries: ({ kind }) => kind === 'image' || kind === 'pdf',
  modelList: { path: 'models', query: { limit: '1000' } },
  cloudApi: 'anthropic',
  // Anthropic has none, but a gateway that speaks this dialect may.
  embeddings: openAiEmbeddings,
  // Anthropic's own documents give its base URL without the version.
  basePath: (given) => (/\/v\d+\w*(\/|$)/.test(given) ? given : `${given}/v1`),
  headers: { 'anthropic-version': '2023-06-01' },
  listHeaders: ['anthropic-beta'],
  apiKeyHeader: 'x-api-key',
  // Anthropic refuses a request over 32 MB, its text included.
  maxMediaBytes: 28 * 1024 * 1024,
  fastField: 'speed',
  thinksOnlyWhenAsked: true,
  catalogPackage: '@ai-sdk/anthropic',
};
