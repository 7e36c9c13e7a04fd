import { Envelopes } from '@muster/bus';
import {
  type Collection,
  type Page,
  type Passage,
  Refusal,
  type Routes,
  routes,
  type Searched,
} from '@muster/contracts';
import {
  collectionsIn,
  createCollection,
  Db,
  deleteCollection,
  listCollections,
  Policies,
  searchCollections,
  updateCollection,
} from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import { PolicyChanges } from '../gate/policy-changes.ts';
import { reachWorkspace } from '../http/access.ts';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';
import { Idempotency } from '../http/idempotency.ts';
import { searchFor } from '../memory/searching.ts';
import { demandRightToFill, reachCollection } from './reach.ts';

@Controller()
export class CollectionsController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Policies) readonly policies: Policies,
    @Inject(Idempotency) private readonly idempotency: Idempotency,
    @Inject(PolicyChanges) private readonly changes: PolicyChanges,
  ) {}

  @Handle(routes.createCollection)
  async create(call: Call<Routes['createCollection']>): Promise<Collection> {
    const { workspaceId = null, team = false, ...settings } = call.body;
    if (team === (workspaceId !== null))
      throw new Refusal('invalid_request', 'workspaceId: name a workspace, or set team.');
    await demandRightToFill(this.db, call.user, workspaceId);
    return this.changes.after(
      this.idempotency.once(call, async (db) => {
        const { id } = await createCollection(db, workspaceId?.toLowerCase() ?? null, settings);
        return reachCollection(db, call.user, id, 'read');
      }),
    );
  }

  @Handle(routes.listCollections)
  list({ user, query }: Call<Routes['listCollections']>): Promise<Page<Collection>> {
    return listCollections(this.db, user, query);
  }

  @Handle(routes.getCollection)
  get({ user, params }: Call<Routes['getCollection']>): Promise<Collection> {
    return reachCollection(this.db, user, params.collectionId, 'read');
  }

  @Handle(routes.updateCollection)
  async update({ user, params, body }: Call<Routes['updateCollection']>): Promise<Collection> {
    const { id } = await reachCollection(this.db, user, params.collectionId, 'write');
    await this.changes.after(updateCollection(this.db, id, body));
    return reachCollection(this.db, user, id, 'read');
  }

  @Handle(routes.deleteCollection)
  async delete({ user, params }: Call<Routes['deleteCollection']>): Promise<undefined> {
    await deleteCollection(this.db, (await reachCollection(this.db, user, params.collectionId, 'write')).id);
  }

  @Handle(routes.searchKnowledge)
  async search({ user, query }: Call<Routes['searchKnowledge']>): Promise<Searched<Passage>> {
    const one = query.collectionId ? await reachCollection(this.db, user, query.collectionId, 'read') : undefined;
    const workspace = query.workspaceId ? await reachWorkspace(this.db, user, query.workspaceId, 'read') : undefined;
    const workspaceId = one?.workspaceId ?? workspace?.id ?? null;
    const collections = one ? [one] : await collectionsIn(this.db, workspaceId);
    const found = await searchCollections(this.db, collections, searchFor(this, user, query.q, workspaceId));
    return { ...found, items: found.items.slice(0, query.limit) };
  }
}
