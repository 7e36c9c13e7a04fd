import { EncodingArgument, PathArgument, prose, reading, spec } from '@muster/contracts';
import { SEARCH_QUERY_CHARS } from '@muster/features/search/contract';
import { z } from 'zod';
import { CollectionName, DocumentName, KNOWLEDGE_LIMITS } from '../contract/values.ts';

const SEARCH = { query: prose(SEARCH_QUERY_CHARS), limit: z.int().min(1).max(20).optional() };

export const searchKnowledgeSpec = spec({
  name: 'search_knowledge',
  reach: 'both',
  returns: '{passages: {source, text}[]}',
  description: "Search the team's documents. Name the source of what you use.",
  tier: 'read',
  repeatable: true,
  needsRoom: true,
  place: { kind: 'store' },
  bulk: ['passages'],
  arguments: z.strictObject({ ...SEARCH, collection: CollectionName.optional() }),
});

export const searchCodeSpec = spec({
  name: 'search_code',
  common: true,
  returns: '{matches: {path, from_line, to_line, text}[]}',
  description: 'Find code by what it is about or by an identifier, best first. For an exact text, use grep.',
  tier: 'read',
  repeatable: true,
  needsRoom: true,
  place: { kind: 'store' },
  bulk: ['matches'],
  arguments: z.strictObject({ ...SEARCH, path: PathArgument.optional().describe('A folder') }),
});

export const ingestDocumentSpec = spec({
  name: 'ingest_document',
  returns: '{document, collection, passages}',
  description:
    "Add a file or a text to a collection of the team's documents. It replaces the document of the same name, and everyone in the workspace can read it.",
  tier: 'exec',
  reachesOut: true,
  tierOf: ({ team }) => (team ? 'exec' : 'write'),
  repeatable: true,
  needsRoom: true,
  place: { kind: 'store' },
  paths: reading,
  arguments: z
    .strictObject({
      collection: CollectionName.describe('It is made if there is none'),
      path: PathArgument.optional().describe('Text, HTML, PDF, .docx, .xlsx or .pptx'),
      encoding: EncodingArgument,
      text: prose(KNOWLEDGE_LIMITS.textChars).optional().describe('In place of a path'),
      name: DocumentName.optional().describe('The path by default'),
      team: z.boolean().optional().describe('For every workspace. Only admins may.'),
    })
    .refine(({ path, text, name }) => (text ? !path && name : path), 'Give a path, or a text and a name.'),
});
