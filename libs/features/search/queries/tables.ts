import type { Chunk } from '@muster/contracts';
import type { Generated } from 'kysely';

declare module '@muster/db' {
  interface Schema {
    /** The search indexes. */
    shelves: {
      id: string;
      /** The first four are the scopes of a memory. */
      kind: 'session' | 'workspace' | 'personal' | 'team' | 'collection' | 'code';
      workspaceId: string | null;
      userId: string | null;
      sessionId: string | null;
      version: Generated<number>;
      passages: Generated<number>;
      terms: Generated<number>;
      lastPassage: Generated<number>;
      /** Whoever added to it last, and is billed for its embeddings. */
      paidBy: string | null;
      embeddingModel: string | null;
      embeddedUpTo: Generated<number>;
      dimensions: number | null;
      embedAfter: Generated<string>;
      embeddingProblem: string | null;
    };
    passages: Chunk & { id: Generated<number>; shelfId: string; sourceId: string };
    /** The named sources of an index's passages: a collection's documents, or versions of a workspace's files. */
    documents: {
      id: string;
      shelfId: string;
      name: string;
      digest: string;
      text: string;
      chars: number;
      passages: number;
      updatedAt: Generated<string>;
    };
  }
}
