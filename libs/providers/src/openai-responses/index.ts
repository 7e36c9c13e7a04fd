import type { Dialect } from '../dialect.ts';
import { decoder } from './decode.ts';
import { encode } from './encode.ts';

export const openAiResponses: Dialect = { path: 'responses', framing: 'sse', encode, decoder };
