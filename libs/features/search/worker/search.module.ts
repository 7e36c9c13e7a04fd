import { provide } from '@muster/service-kit';
import { repeatingInLeader } from '@muster/service-kit/leadership';
import { Draining, TextFilters, WorkerServices } from '@muster/worker-kit';
import { Module } from '@nestjs/common';
import { Embedder } from './embedder.ts';
import { Indexer } from './indexer.ts';
import { SearchController } from './search.controller.ts';
import { TurnSearches } from './turn-searches.ts';

@Module({
  controllers: [SearchController],
  providers: [
    provide(Embedder, [WorkerServices]),
    provide(TurnSearches, [Embedder, TextFilters]),
    provide(Indexer, [WorkerServices, Embedder]),
    repeatingInLeader(
      { name: 'embedding', pauseMs: 1500, othersMs: 30_000 },
      [Indexer, Draining],
      (indexer, { signal }) => indexer.catchUp(signal),
    ),
  ],
  exports: [TurnSearches],
})
export class SearchModule {}
