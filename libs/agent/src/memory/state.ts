import type { DraftOf } from '@muster/contracts';
import {
  matchesNote,
  NO_TOPIC,
  passagesNote,
  proposalNote,
  standingNote,
  type Topic,
  topicAfter,
} from '@muster/memory';
import type { ActiveTurn, SessionState, UserMessage } from '../state.ts';

/** What the model has been told from memory. A note that listed nothing is empty here. */
export interface Recollection {
  topic: Topic;
  stamp: string;
  standing: string;
  matches: string;
  passages: readonly number[];
}

export const NOTHING_RECALLED: Recollection = { topic: NO_TOPIC, stamp: '', standing: '', matches: '', passages: [] };

type Recall = DraftOf<'topic.followed' | 'memory.recalled' | 'memory.proposed' | 'knowledge.recalled'>;

export const standingText = (standing: Parameters<typeof standingNote>[0]): string =>
  standing.entries.length || standing.more ? standingNote(standing) : '';

export const matchesText = (matches: Parameters<typeof matchesNote>[0]): string =>
  matches.length ? matchesNote(matches) : '';

export function afterRecall(state: SessionState, turn: ActiveTurn, event: Recall): SessionState {
  const { recalled } = state;
  const note = (text: string): UserMessage => ({ role: 'user', text });
  // Notes go before the person's words, so that those come last.
  const told = (notes: UserMessage[], changes: Partial<Recollection>): SessionState => ({
    ...state,
    recalled: { ...recalled, ...changes },
    turn: { ...turn, heard: [], inputs: [...notes, ...turn.inputs] },
  });
  switch (event.type) {
    case 'topic.followed':
      return told([], { topic: topicAfter(recalled.topic, event), stamp: event.stamp });
    case 'memory.recalled': {
      const { standing, matches } = event;
      return told(
        [
          ...(standing ? [{ ...note(standingNote(standing)), from: { kind: 'standing' as const } }] : []),
          ...(matches ? [note(matchesNote(matches))] : []),
        ],
        { ...(standing && { standing: standingText(standing) }), ...(matches && { matches: matchesText(matches) }) },
      );
    }
    case 'memory.proposed':
      return event.source === 'phrase' ? told([note(proposalNote(event))], {}) : state;
    case 'knowledge.recalled':
      return told([note(passagesNote(event.passages))], {
        passages: [...recalled.passages, ...event.passages.map(({ id }) => id)],
      });
  }
}

/** Once a compaction has removed messages, only the standing note is sure to be there still. */
export const afterRemoval = ({ standing }: Recollection): Recollection => ({ ...NOTHING_RECALLED, standing });
