import type { Dialect } from '../dialect.ts';
import { decoder } from './decode.ts';
import { encode } from './encode.ts';

export const anthropic: Dialect = { path: 'messages', framing: 'sse', encode, decoder };
