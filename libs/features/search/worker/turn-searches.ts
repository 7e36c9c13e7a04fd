import { weakMemoize } from '@muster/contracts';
import type { ActiveTurn } from '@muster/core';
import type { ClaimedSession, TextFilters } from '@muster/worker-kit';
import type { Meaning } from '../contract/embedding.ts';
import type { Search } from '../queries/search.ts';
import type { Embedder } from './embedder.ts';

/** A search for these parts, on behalf of a turn. */
export type SearchFor = (turn: ActiveTurn, parts: readonly string[], cancel: AbortSignal) => Search;

/** Memories and collections are often searched for the same, which a session then embeds once. */
export class TurnSearches {
  constructor(
    private readonly embedder: Embedder,
    private readonly filters: TextFilters,
  ) {}

  readonly of = weakMemoize((session: ClaimedSession): SearchFor => {
    let last: { key: string; meaning: Promise<Meaning> } | undefined;
    return (turn, parts, cancel) => ({
      parts,
      meaning: () => {
        const key = JSON.stringify([turn.id, parts]);
        if (last?.key === key) return last.meaning;
        const meaning = this.embed(session, turn, parts, cancel).catch((error) => {
          last = undefined;
          throw error;
        });
        last = { key, meaning };
        return meaning;
      },
    });
  });

  private async embed(
    { claim, halt }: ClaimedSession,
    turn: ActiveTurn,
    parts: readonly string[],
    cancel: AbortSignal,
  ): Promise<Meaning> {
    const { embedder, filters } = this;
    const where = { sessionId: claim.sessionId, workspaceId: claim.copy.workspaceId };
    const isFiltered = !filters.isEmpty && typeof (await embedder.modelFor(where.workspaceId)) === 'string';
    const texts = isFiltered ? await filters.apply(parts, { ...where, turn }, halt) : parts;
    if (!texts) return { problem: 'A before_model hook failed.' };
    const scheduleId = turn.terms.run?.scheduleId;
    return embedder.meaningOf(texts, { ...where, userId: turn.userId, turnId: turn.id, scheduleId, cancel });
  }
}
