import type { Page } from '@muster/contracts';
import { Db, lockRow } from '@muster/db';
import type { Searched } from '@muster/features/search/contract';
import type { Call } from '@muster/gateway-kit';
import { Handle, PolicyChanges, unlessStale } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { type Collection, knowledgeRoutes } from '../contract/knowledge.ts';
import type { Passage } from '../contract/values.ts';
import { deleteCollection, listCollections, updateCollection } from '../queries/collections.ts';
import { requireCollection } from './access.ts';
import { CollectionsService } from './collections.service.ts';

@Controller()
export class CollectionsController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(PolicyChanges) private readonly changes: PolicyChanges,
    @Inject(CollectionsService) private readonly collections: CollectionsService,
  ) {}

  @Handle(knowledgeRoutes.createCollection)
  create(call: Call<typeof knowledgeRoutes.createCollection>): Promise<Collection> {
    return this.collections.create(call);
  }

  @Handle(knowledgeRoutes.listCollections)
  list({ user, query }: Call<typeof knowledgeRoutes.listCollections>): Promise<Page<Collection>> {
    return listCollections(this.db, user, query);
  }

  @Handle(knowledgeRoutes.getCollection)
  get({ user, params }: Call<typeof knowledgeRoutes.getCollection>): Promise<Collection> {
    return requireCollection(this.db, user, params.collectionId, 'read');
  }

  @Handle(knowledgeRoutes.updateCollection)
  async update(call: Call<typeof knowledgeRoutes.updateCollection>): Promise<Collection> {
    const { user, params, body } = call;
    const { id } = await requireCollection(this.db, user, params.collectionId, 'write');
    const current = (tx: Db) => lockRow(tx, 'collections', id).then(() => requireCollection(tx, user, id, 'read'));
    await this.changes.after(unlessStale(this.db, call, current, (db) => updateCollection(db, id, body)));
    return requireCollection(this.db, user, id, 'read');
  }

  @Handle(knowledgeRoutes.deleteCollection)
  async delete({ user, params }: Call<typeof knowledgeRoutes.deleteCollection>): Promise<undefined> {
    await deleteCollection(this.db, (await requireCollection(this.db, user, params.collectionId, 'write')).id);
  }

  @Handle(knowledgeRoutes.searchKnowledge)
  search(call: Call<typeof knowledgeRoutes.searchKnowledge>): Promise<Searched<Passage>> {
    return this.collections.search(call);
  }
}
