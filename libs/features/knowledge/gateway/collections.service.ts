import type { Envelopes } from '@muster/bus';
import { Refusal } from '@muster/contracts';
import type { Db, Policies } from '@muster/db';
import type { Searched } from '@muster/features/search/contract';
import { searchFor } from '@muster/features/search/gateway';
import type { Call, Idempotency, PolicyChanges } from '@muster/gateway-kit';
import { requireWorkspace } from '@muster/gateway-kit';
import type { Collection, knowledgeRoutes } from '../contract/knowledge.ts';
import type { Passage } from '../contract/values.ts';
import { collectionsIn, createCollection, searchCollections } from '../queries/collections.ts';
import { requireCollection, requireRightToFill } from './access.ts';

export class CollectionsService {
  constructor(
    private readonly db: Db,
    private readonly envelopes: Envelopes,
    private readonly policies: Policies,
    private readonly idempotency: Idempotency,
    private readonly changes: PolicyChanges,
  ) {}

  async create(call: Call<typeof knowledgeRoutes.createCollection>): Promise<Collection> {
    const { workspaceId = null, team = false, ...settings } = call.body;
    if (team === (workspaceId !== null))
      throw new Refusal('invalid_request', 'workspaceId: name a workspace, or set team.');
    await requireRightToFill(this.db, call.user, workspaceId);
    return this.changes.after(
      this.idempotency.once(call, async (db) => {
        const { id } = await createCollection(db, workspaceId?.toLowerCase() ?? null, settings);
        return requireCollection(db, call.user, id, 'read');
      }),
    );
  }

  async search({ user, query }: Call<typeof knowledgeRoutes.searchKnowledge>): Promise<Searched<Passage>> {
    const one = query.collectionId ? await requireCollection(this.db, user, query.collectionId, 'read') : undefined;
    const workspace = query.workspaceId ? await requireWorkspace(this.db, user, query.workspaceId, 'read') : undefined;
    const workspaceId = one?.workspaceId ?? workspace?.id ?? null;
    const collections = one ? [one] : await collectionsIn(this.db, workspaceId);
    const found = await searchCollections(
      this.db,
      collections,
      searchFor(this.envelopes, this.policies, user, query.q, workspaceId),
    );
    return { ...found, items: found.items.slice(0, query.limit) };
  }
}
