import { type Consolidation, type ResponseOf, type Routes, routes } from '@muster/contracts';
import { consolidation, hasFaded } from '@muster/memory';
import { atomically, consolidate, Db, deleteMemories, lockShelf, memoriesOn } from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';
import { reachMemory } from './places.ts';

@Controller()
export class MemoryUpkeepController {
  constructor(@Inject(Db) private readonly db: Db) {}

  @Handle(routes.consolidateMemories)
  async consolidate({ user, body }: Call<Routes['consolidateMemories']>): Promise<Consolidation> {
    const shelf = await reachMemory(this.db, user, body, 'write');
    if (body.preview) return consolidation(await memoriesOn(this.db, user, shelf.id));
    return atomically(this.db, async (tx) => {
      await lockShelf(tx, shelf);
      const changes = consolidation(await memoriesOn(tx, user, shelf.id));
      await consolidate(tx, shelf, changes);
      return changes;
    });
  }

  @Handle(routes.previewMemoryCleanUp)
  async preview({
    user,
    query,
  }: Call<Routes['previewMemoryCleanUp']>): Promise<ResponseOf<Routes['previewMemoryCleanUp']>> {
    const [{ id }, { below }] = [await reachMemory(this.db, user, query, 'write'), query];
    return { below, items: (await memoriesOn(this.db, user, id)).filter((memory) => hasFaded(memory, below)) };
  }

  @Handle(routes.cleanUpMemories)
  async cleanUp({ user, body }: Call<Routes['cleanUpMemories']>): Promise<{ removed: number }> {
    const [shelf, previewed] = [await reachMemory(this.db, user, body, 'write'), new Set(body.ids)];
    return atomically(this.db, async (tx) => {
      await lockShelf(tx, shelf, false);
      const faded = (await memoriesOn(tx, user, shelf.id)).filter(
        (one) => previewed.has(one.id) && hasFaded(one, body.below),
      );
      return {
        removed: await deleteMemories(
          tx,
          shelf,
          faded.map(({ id }) => id),
        ),
      };
    });
  }
}
