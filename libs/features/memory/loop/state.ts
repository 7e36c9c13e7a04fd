import type { EventDraft } from '@muster/contracts';
import type { TurnState, UserMessage } from '@muster/core';
import { changeTurn, note, sessionSlice, withNotesFirst } from '@muster/core';
import type { Recalled } from '../contract/values.ts';
import { describeSkip } from '../contract/values.ts';
import { matchesNote, proposalNote, standingNote, withdrawalNote } from '../rules/showing.ts';
import type { Topic } from '../rules/topic.ts';
import { NO_TOPIC, topicAfter } from '../rules/topic.ts';

declare module '@muster/core' {
  interface Origins {
    standing: object;
  }
}

/** What the model has been told from memory. A note that listed nothing is empty here. */
interface Recollection {
  topic: Topic;
  stamp: string;
  standing: string;
  /** The last note's, and all that any note has had. */
  matches: string;
  told: readonly Recalled[];
}

const NOTHING_RECALLED: Recollection = {
  topic: NO_TOPIC,
  stamp: '',
  standing: '',
  matches: '',
  told: [],
};

export const recollection = sessionSlice('memory', NOTHING_RECALLED);

export const standingText = (standing: Parameters<typeof standingNote>[0]): string =>
  standing.entries.length || standing.more ? standingNote(standing) : '';

export function reduceMemory(state: TurnState, event: EventDraft): TurnState {
  const recalled = recollection.of(state);
  const told = (notes: UserMessage[], changes: Partial<Recollection>): TurnState =>
    recollection.set(changeTurn(withNotesFirst(state, notes), { newMessages: [] }), changes);
  switch (event.type) {
    case 'topic.followed':
      // A topic that recalled nothing is not worth holding on to.
      return told([], { topic: event.found === 0 ? NO_TOPIC : topicAfter(recalled.topic, event), stamp: event.stamp });
    case 'memory.recalled': {
      const { standing, matches = [], withdrawn = [] } = event;
      const stays = ({ id }: Recalled): boolean => !withdrawn.includes(id) && !matches.some((one) => one.id === id);
      return told(
        [
          ...(withdrawn.length ? [note(withdrawalNote(withdrawn))] : []),
          ...(standing ? [{ ...note(standingNote(standing)), from: { kind: 'standing' as const } }] : []),
          ...(matches.length ? [note(matchesNote(matches))] : []),
        ],
        {
          standing: standing ? standingText(standing) : recalled.standing,
          matches: matches.length ? matchesNote(matches) : withdrawn.length ? '' : recalled.matches,
          told: [...recalled.told.filter(stays), ...matches],
        },
      );
    }
    case 'memory.proposed':
      return event.source === 'phrase' ? told([note(proposalNote(event))], {}) : state;
    case 'memory.skipped':
      return event.source === 'phrase' ? told([note(`[Muster] ${describeSkip(event)}`)], {}) : state;
    case 'context.compacted':
      // Once messages have been removed, only the standing note is sure to be there still.
      return event.removed ? recollection.set(state, { ...NOTHING_RECALLED, standing: recalled.standing }) : state;
    default:
      return state;
  }
}
