import { type Envelopes, subjects } from '@muster/bus';
import type { User } from '@muster/contracts';
import type { Policies } from '@muster/db';
import { embedRpc } from '../contract/embedding.ts';
import { teamEmbeddingModel } from '../queries/embedding.ts';
import type { Search } from '../queries/search.ts';

const EMBED_MS = 7000;

/** Only workers talk to providers. Without one, keywords serve. */
export function searchFor(
  envelopes: Envelopes,
  policies: Policies,
  user: User,
  text: string,
  workspaceId: string | null = null,
): Search {
  return {
    parts: [text],
    async meaning() {
      if (!(await policies.cached(teamEmbeddingModel))) return null;
      return envelopes
        .request(subjects.anyWorker(embedRpc), embedRpc, { text, userId: user.id, workspaceId }, EMBED_MS)
        .then(
          ({ meaning }) => meaning,
          () => ({ problem: 'No agent-worker answered.' }),
        );
    },
  };
}
