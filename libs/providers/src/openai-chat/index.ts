import type { Dialect } from '../dialect.ts';
import { decoder } from './decode.ts';
import { encode } from './encode.ts';

export const openAiChat: Dialect = { path: 'chat/completions', framing: 'sse', encode, decoder };
