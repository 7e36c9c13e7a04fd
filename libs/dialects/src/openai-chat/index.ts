import type { Dialect } from '../dialect.ts';
import { decoder } from './decode.ts';
import { openAiEmbeddings } from './embeddings.ts';
import { encode } from './encode.ts';
import { carries } from './media.ts';

const toolsProblem: Dialect['toolsProblem'] = (modelId, { chatTools }, effort) => {
  const problem = `${modelId} has no tools in Chat Completions`;
  const remedy = 'Give its provider the dialect openai-responses';
  if (chatTools === 'never') return `${problem}. ${remedy}.`;
  return chatTools && effort !== 'none'
    ? `${problem} except at effort none. ${remedy}, or set that effort.`
    : undefined;
};

export const dialect: Dialect = {
  path: 'chat/completions',
  framing: 'sse',
  encode,
  decoder,
  outputLimitFields: ['max_tokens', 'max_completion_tokens'],
  carries,
  modelList: { path: 'models' },
  cloudApi: 'openai',
  embeddings: openAiEmbeddings,
  fastField: 'service_tier',
  toolsProblem,
};
