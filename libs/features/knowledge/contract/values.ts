import { Chunk, DOCUMENT_TEXT_CHARS, Id, line } from '@muster/contracts';
import { z } from 'zod';

export const KNOWLEDGE_LIMITS = {
  collections: 50,
  documents: 20_000,
  /** In one collection. */
  passages: 500_000,
  /** Of one document. */
  documentPassages: 10_000,
  textChars: DOCUMENT_TEXT_CHARS,
  fileBytes: 32 * 1024 * 1024,
  /** A larger file of code is not indexed, but still searched for a query's words. */
  indexedFileBytes: 256 * 1024,
  searchedFileBytes: 64 * 1024 * 1024,
} as const;

export const CollectionName = line(100);
export const DocumentName = line(500);

export const Passage = Chunk.extend({
  id: z.int(),
  collectionId: Id,
  collection: z.string(),
  documentId: Id,
  document: z.string(),
  relevance: z.number().meta({ description: 'From 0 to 1' }),
}).meta({ id: 'Passage' });
export type Passage = z.infer<typeof Passage>;

export const citationOf = ({ collection, document, heading, fromLine, toLine }: Passage): string =>
  `${collection}/${document}, ${fromLine === toLine ? `line ${fromLine}` : `lines ${fromLine}-${toLine}`}${heading && ` (${heading})`}`;

/** A file of a working copy, as the index of code knows it. */
export const CodeFile = z.object({ name: z.string(), digest: z.string() });
export type CodeFile = z.infer<typeof CodeFile>;

/** A file that has words of a query, and a passage with the rarest. One without a digest is too large for the index. */
export const LikelyCode = Chunk.omit({ heading: true }).extend({ name: z.string(), digest: z.string().optional() });
export type LikelyCode = z.infer<typeof LikelyCode>;
