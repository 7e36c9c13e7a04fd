import { z } from 'zod';
import type { Dialect } from '../dialect.ts';
import { EmbeddedTokens, Vector } from '../vectors.ts';
import { decoder } from './decode.ts';
import { encode } from './encode.ts';

export const dialect: Dialect = {
  path: 'api/chat',
  framing: 'ndjson',
  encode,
  decoder,
  outputLimitFields: ['options.num_predict'],
  carries: ({ kind }) => kind === 'image',
  modelList: { path: 'api/tags', detailsPath: 'api/show' },
  embeddings: {
    path: 'api/embed',
    encode: (model, input) => ({ model, input }),
    answer: z
      .object({ embeddings: z.array(Vector), prompt_eval_count: EmbeddedTokens })
      .transform(({ embeddings, prompt_eval_count }) => ({ vectors: embeddings, tokens: prompt_eval_count })),
  },
  basePath: (given) => given.replace(/\/(api|v1)$/, ''),
  // Ollama's /v1 is its imitation of Chat Completions.
  isLikelyAt: ({ baseUrl }) => !/\/v1\/?$/.test(baseUrl),
};
