import type { DraftOf, EventDraft } from '@muster/contracts';
import { follow, NO_TOPIC, partsOf, phrasesIn, standingWithin, topicAfter } from '@muster/memory';
import type { World } from '../ports.ts';
import type { ActiveTurn, SessionState } from '../state.ts';
import { matchesText, type Recollection, standingText } from './state.ts';

const MOST_PASSAGES = 4;

/** What follows from the messages that a turn has just heard. It comes before the step that answers them. */
export async function recallFor(
  world: World,
  { recalled }: SessionState,
  turn: ActiveTurn,
  cancel: AbortSignal,
): Promise<EventDraft[]> {
  if (!turn.heard.length) return [];
  const message = turn.heard.join('\n');
  const [{ memory }, { id: turnId }] = [world, turn];
  const events: EventDraft[] = await fromMemory(world, recalled, turn, message, cancel);

  const found = await memory.passages(turn, () => partsOf(message), cancel);
  const passages = found.slice(0, MOST_PASSAGES).filter(({ id }) => !recalled.passages.includes(id));
  if (passages.length) events.push({ type: 'knowledge.recalled', turnId, passages });

  // Nobody is there to confirm a run's proposals, and its prompt would make them again each time.
  for (const draft of world.settings.memory && !turn.run ? phrasesIn(message) : [])
    events.push(...(await memory.propose(turn, draft)));
  return events;
}

/** Memories are looked up again only when the topic or they have changed, and told again only if that gives others. */
async function fromMemory(
  { memory, settings }: World,
  last: Recollection,
  turn: ActiveTurn,
  message: string,
  cancel: AbortSignal,
): Promise<EventDraft[]> {
  const stamp = await memory.stamp(turn);
  if (!stamp && !last.standing && !last.matches) return [];
  // A topic that recalled nothing is not worth holding on to.
  const step = follow(last.matches ? last.topic : NO_TOPIC, message);
  const followed: EventDraft = { type: 'topic.followed', turnId: turn.id, ...step, stamp };
  const haveChanged = stamp !== last.stamp;
  if (step.topic !== 'new' && !haveChanged) return [followed];

  const open = await memory.standing(turn);
  const standing = standingWithin(open.entries, settings.standingTokens ? open.total : 0, settings.standingTokens);
  const { parts, aside } = topicAfter(last.topic, step);
  const hits = await memory.matches(turn, [...parts, ...aside], cancel);
  const matches = hits.filter(({ id }) => !standing.entries.some((one) => one.id === id && one.shown === 'full'));
  const news: Pick<DraftOf<'memory.recalled'>, 'standing' | 'matches'> = {
    ...(standingText(standing) !== last.standing && { standing }),
    // That the topic has moved on makes no earlier note wrong.
    ...(matchesText(matches) !== last.matches && (matches.length > 0 || haveChanged) && { matches }),
  };
  await memory.record(turn, { matches: hits, others: news.standing?.entries ?? [] });
  return [
    followed,
    ...(news.standing || news.matches ? [{ type: 'memory.recalled' as const, turnId: turn.id, ...news }] : []),
  ];
}
