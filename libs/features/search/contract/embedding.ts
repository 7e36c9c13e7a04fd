import { Embedded, Id, rpc } from '@muster/contracts';
import { z } from 'zod';

/** What a search has to go on beside keywords. Null if there is no embedding model. */
export const Meaning = z.union([Embedded, z.object({ problem: z.string() })]).nullable();
export type Meaning = z.infer<typeof Meaning>;

export const embedRpc = rpc(
  'embed',
  z.object({ text: z.string(), userId: Id, workspaceId: Id.nullable() }),
  z.object({ meaning: Meaning }),
);
