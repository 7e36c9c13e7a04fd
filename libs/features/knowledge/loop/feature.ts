import type { ActiveTurn, Feature } from '@muster/core';
import { changeTurn, note, sessionSlice, withNotesFirst } from '@muster/core';
import { partsOf } from '@muster/features/sessions/rules';
import type { Passage } from '../contract/values.ts';
import { passagesNote } from '../rules/passages.ts';

const MOST_PASSAGES = 4;

/** From the collections that are recalled automatically, above their floors. */
export type FindPassages = (turn: ActiveTurn, parts: () => string[], signal: AbortSignal) => Promise<Passage[]>;

/** The passages that the history holds. */
const told = sessionSlice<{ ids: readonly number[] }>('knowledge', { ids: [] });

/** Recalls passages for each message, before the step that answers it. */
export const knowledgeFeature = (findPassages: FindPassages): Feature => ({
  reduceTurn(state, event) {
    if (event.type === 'context.compacted' && event.removed) return told.set(state, { ids: [] });
    if (event.type !== 'knowledge.recalled') return state;
    const noted = changeTurn(withNotesFirst(state, [note(passagesNote(event.passages))]), { newMessages: [] });
    return told.set(noted, { ids: [...told.of(state).ids, ...event.passages.map(({ id }) => id)] });
  },

  async onMessage({ state, turn, cancel }, message) {
    const found = await findPassages(turn, () => partsOf(message), cancel);
    const passages = found.slice(0, MOST_PASSAGES).filter(({ id }) => !told.of(state).ids.includes(id));
    return passages.length ? [{ type: 'knowledge.recalled', turnId: turn.id, passages }] : [];
  },
});
