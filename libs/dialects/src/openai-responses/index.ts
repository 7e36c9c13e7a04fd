import type { Dialect } from '../dialect.ts';
import { openAiEmbeddings } from '../openai-chat/embeddings.ts';
import { decoder } from './decode.ts';
import { encode } from './encode.ts';
import { socket } from './socket.ts';

export const dialect: Dialect = {
  path: 'responses',
  framing: 'sse',
  encode,
  decoder,
  outputLimitFields: ['max_output_tokens'],
  carries: ({ kind }) => kind === 'image' || kind === 'pdf',
  modelList: { path: 'models' },
  cloudApi: 'openai',
  embeddings: openAiEmbeddings,
  fastField: 'service_tier',
  socket,
  isCustomCall: ({ type }) => type === 'custom_tool_call',
  // Not every proxy for OpenAI has Responses.
  isLikelyAt: ({ isOfficial }) => isOfficial,
};
