import type { DraftOf, EventDraft } from '@muster/contracts';
import type { ActiveTurn } from '@muster/core';
import { type Claim, choiceFor, isOwnAndPrivate } from '@muster/db';
import { indexesById, type SearchIndex, searchIndexes } from '@muster/features/search/queries';
import type { SearchFor } from '@muster/features/search/worker';
import { admitPersonalMemory } from '@muster/features/sessions/queries';
import { RELEVANCE } from '@muster/search';
import type { WorkerServices } from '@muster/worker-kit';
import { withDbRetry } from '@muster/worker-kit';
import type { MemoryDraft, MemoryKind, MemoryScope, Recalled } from '../contract/values.ts';
import type { MemoryPorts } from '../loop/ports.ts';
import { type MemoryContext, memoryIndexOf } from '../queries/entries.ts';
import { queueExtraction } from '../queries/extractions.ts';
import { memoryInUse } from '../queries/in-use.ts';
import {
  creditOutcome,
  entriesById,
  entriesNamed,
  openEntries,
  recordRecalls,
  type StoredEntry,
} from '../queries/recalls.ts';
import { type Entry, recalled } from '../rules/showing.ts';
import { shownOf } from '../rules/shown.ts';
import { propose } from './proposing.ts';

const MOST_STANDING = 200;
/** Of the matches for a topic: in all, and of those that are not shortened. */
const MOST = { matches: 12, inFull: 5 };

const idsOf = (all: readonly { id: string }[]): string[] => all.map(({ id }) => id);

/** Memories as one claimed session's turns may have them. */
export class SessionMemories implements MemoryPorts {
  constructor(
    private readonly services: WorkerServices,
    private readonly claim: Claim,
    private readonly halt: AbortSignal,
    private readonly searchFor: SearchFor,
  ) {}

  whereabouts({ userId }: ActiveTurn): MemoryContext & { workspaceId: string; sessionId: string } {
    return { userId, sessionId: this.claim.sessionId, workspaceId: this.claim.copy.workspaceId };
  }

  async stamp(turn: ActiveTurn): Promise<string> {
    const indexes = await this.patiently(() => this.indexes(turn));
    return indexes.map(({ kind, version }) => `${kind} ${version}`).join();
  }

  standing(turn: ActiveTurn): Promise<{ entries: Entry[]; total: number }> {
    return this.patiently(() => this.open(turn, ['decision', 'todo'], { limit: MOST_STANDING }));
  }

  async entries(turn: ActiveTurn, ids: readonly string[]): Promise<Entry[]> {
    const all = await this.patiently(async () => entriesById(this.services.db, idsOf(await this.indexes(turn)), ids));
    return all.filter(({ done }) => !done);
  }

  async matches(turn: ActiveTurn, parts: readonly string[], cancel: AbortSignal): Promise<Recalled[]> {
    const found = await this.patiently(() => this.search(turn, parts, cancel));
    const all = found
      .filter(({ done, relevance }) => !done && relevance >= RELEVANCE.weak)
      .map((one) => recalled(one, shownOf(one)));
    const tooMany = all.filter(({ shown }) => shown === 'full').slice(MOST.inFull);
    return all.filter((one) => !tooMany.includes(one)).slice(0, MOST.matches);
  }

  async record(turn: ActiveTurn, { matches, others }: Record<'matches' | 'others', readonly Entry[]>): Promise<void> {
    const ids = idsOf([...matches, ...others]);
    if (ids.length) await this.patiently(() => recordRecalls(this.services.db, turn.id, ids, idsOf(matches)));
  }

  async propose(turn: ActiveTurn, draft: MemoryDraft): Promise<EventDraft[]> {
    const proposal = { ...draft, ...this.whereabouts(turn), turnId: turn.id, source: 'phrase' } as const;
    return [await this.patiently(() => propose(this.services, proposal))];
  }

  settle(turn: ActiveTurn, status: DraftOf<'turn.finished'>['status']): Promise<void> {
    const { db, policies } = this.services;
    const { settings, workspaceId } = this.claim.copy;
    return this.patiently(async () => {
      if (status === 'cancelled' || !settings.memory) return;
      if ((await policies.cached(memoryInUse)).hasMemories) await creditOutcome(db, turn.id, status);
      if (status === 'completed' && settings.extractMemories && turn.steps && !turn.terms.run && !turn.terms.from)
        await queueExtraction(
          db,
          turn.id,
          (await (await choiceFor(db, workspaceId)).namedForSummaries()) ?? turn.model,
        );
    });
  }

  async search(turn: ActiveTurn, parts: readonly string[], cancel: AbortSignal) {
    const { db } = this.services;
    const indexes = await this.indexes(turn);
    const { items } = await searchIndexes(db, indexes, this.searchFor(turn, parts, cancel));
    const hits = items.filter(({ relevance }) => relevance >= RELEVANCE.weak / 2);
    const entries = hits.length
      ? await entriesById(
          db,
          idsOf(indexes),
          hits.map(({ sourceId }) => sourceId),
        )
      : [];
    return this.admitted(
      hits.flatMap(({ sourceId, relevance, byKeyword }) =>
        entries.filter(({ id }) => id === sourceId).map((entry) => ({ ...entry, relevance, byKeyword })),
      ),
    );
  }

  async named(turn: ActiveTurn, name: string): Promise<StoredEntry[]> {
    return this.admitted(await entriesNamed(this.services.db, idsOf(await this.indexes(turn)), name));
  }

  async open(turn: ActiveTurn, kinds: readonly MemoryKind[], page: Parameters<typeof openEntries>[3]) {
    const { entries, total } = await openEntries(this.services.db, idsOf(await this.indexes(turn)), kinds, page);
    return { entries: await this.admitted(entries), total };
  }

  /** The one place that decides what a turn can recall. A person's own memory is for their private sessions alone. */
  private async indexes(turn: ActiveTurn): Promise<SearchIndex[]> {
    const { db, policies } = this.services;
    const where = this.whereabouts(turn);
    if (!this.claim.copy.settings.memory || !(await policies.cached(memoryInUse)).hasMemories) return [];
    const scopes: MemoryScope[] = ['team', 'workspace', 'session', 'personal'];
    const indexes = (await indexesById(db, idsOf(scopes.map((scope) => memoryIndexOf(scope, where))))).filter(
      ({ passages }) => passages,
    );
    const shared = indexes.filter(({ kind }) => kind !== 'personal');
    return shared.length === indexes.length || (await isOwnAndPrivate(db, this.claim.sessionId, turn.userId))
      ? indexes
      : shared;
  }

  private async admitted<One extends Entry>(entries: One[]): Promise<One[]> {
    const shared = entries.filter(({ scope }) => scope !== 'personal');
    return shared.length === entries.length || (await admitPersonalMemory(this.services.db, this.claim.sessionId))
      ? entries
      : shared;
  }

  private patiently<Result>(work: () => Promise<Result>): Promise<Result> {
    return withDbRetry(this.halt, work);
  }
}
