import { SearchModule, TurnSearches } from '@muster/features/search/worker';
import { repeatingInLeader } from '@muster/service-kit/leadership';
import type { ClaimedSession, SessionFeature, WorkerFeature } from '@muster/worker-kit';
import { Draining, storeExecutor, TextFilters, WorkerServices } from '@muster/worker-kit';
import { Inject, Module } from '@nestjs/common';
import { memoryFeature } from '../loop/recall.ts';
import { extractDue } from './extraction.ts';
import { SessionMemories } from './session-memories.ts';
import { recallMemory, remember } from './tools.ts';

@Module({
  imports: [SearchModule],
  providers: [
    repeatingInLeader(
      { name: 'extracting memories', pauseMs: 1500, othersMs: 30_000 },
      [WorkerServices, TextFilters, Draining],
      (services, filters, { signal }) => extractDue(services, filters, signal),
    ),
  ],
})
export class MemoryModule implements WorkerFeature {
  constructor(@Inject(TurnSearches) private readonly searches: TurnSearches) {}

  forSession(session: ClaimedSession): SessionFeature {
    const memories = new SessionMemories(session.services, session.claim, session.halt, this.searches.of(session));
    return { ...memoryFeature(memories), executors: [storeExecutor(session, [remember, recallMemory], { memories })] };
  }
}
