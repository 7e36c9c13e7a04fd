import { spec, word } from '@muster/contracts';
import { SEARCH_QUERY_CHARS } from '@muster/features/search/contract';
import { z } from 'zod';
import { MemoryKind, MemoryScope, MemoryText, RECALL_MEMORY } from '../contract/values.ts';

export const rememberSpec = spec({
  name: 'remember',
  reach: 'both',
  description: 'Propose a memory: one thing that will matter later and is in no file. A person confirms it.',
  tier: 'read',
  repeatable: true,
  needsRoom: true,
  place: { kind: 'store' },
  arguments: z.strictObject({ text: MemoryText, kind: MemoryKind.optional(), scope: MemoryScope.optional() }),
});

export const recallMemorySpec = spec({
  name: RECALL_MEMORY,
  reach: 'both',
  returns: '{memories: {id, kind, scope, text}[]}',
  description: 'Search the memories by query, open one by id, or list those of a kind.',
  tier: 'read',
  repeatable: true,
  needsRoom: true,
  place: { kind: 'store' },
  bulk: ['memories'],
  arguments: z.strictObject({
    query: word(SEARCH_QUERY_CHARS).optional(),
    id: word(40).optional(),
    kind: MemoryKind.optional(),
    offset: z.int().min(0).max(1e6).optional(),
  }),
});
