import type { DraftOf, EventDraft } from '@muster/contracts';
import type { Feature, TurnContext } from '@muster/core';
import type { Recalled } from '../contract/values.ts';
import { phrasesIn } from '../rules/capture.ts';
import { matchesNote, recalled, standingWithin } from '../rules/showing.ts';
import { follow, topicAfter } from '../rules/topic.ts';
import type { MemoryPorts } from './ports.ts';
import { recollection, reduceMemory, standingText } from './state.ts';

/** Recalls memories for each message, before the step that answers it, and proposes those that it asks to keep. */
export const memoryFeature = (memory: MemoryPorts): Feature => ({
  reduceTurn: reduceMemory,

  isPinned: (state, { from, text }) => from?.kind === 'standing' && text === recollection.of(state).standing,

  async onMessage(context, message) {
    const { world, turn } = context;
    const events = await recall(context, message, memory);
    // Nobody is there to confirm a run's proposals, and its prompt would make them again each time. An agent has the tool.
    for (const draft of world.settings.memory && !turn.terms.run && !turn.terms.from ? phrasesIn(message) : [])
      events.push(...(await memory.propose(turn, draft)));
    return events;
  },

  async finished({ turn }, { status }) {
    await memory.settle(turn, status);
    return {};
  },
});

/** Memories are looked up again only when the topic or they have changed, and told again only if that gives others. */
async function recall(
  { world: { settings }, state, turn, cancel }: TurnContext,
  message: string,
  memory: MemoryPorts,
): Promise<EventDraft[]> {
  const last = recollection.of(state);
  const stamp = await memory.stamp(turn);
  if (!stamp && !last.standing && !last.told.length) return [];
  const step = follow(last.topic, message);
  const followed = { type: 'topic.followed', turnId: turn.id, ...step, stamp } as const;
  const haveChanged = stamp !== last.stamp;
  if ((step.topic === 'same' || step.topic === 'aside') && !haveChanged) return [followed];

  const open = await memory.standing(turn);
  const standing = standingWithin(open.entries, settings.standingTokens ? open.total : 0, settings.standingTokens);
  const { parts, aside } = topicAfter(last.topic, step);
  const hits = await memory.matches(turn, [...parts, ...aside], cancel);
  const matches = hits.filter(({ id }) => !standing.entries.some((one) => one.id === id && one.shown === 'full'));
  const current =
    haveChanged && last.told.length
      ? await memory.entries(
          turn,
          last.told.map(({ id }) => id),
        )
      : undefined;
  const holds = ({ id, text, shown }: Recalled): boolean =>
    matches.some((one) => one.id === id) ||
    (current?.some((one) => one.id === id && recalled(one, shown).text === text) ?? true);
  const withdrawn = last.told.filter((one) => !holds(one)).map(({ id }) => id);
  const news: Omit<DraftOf<'memory.recalled'>, 'type' | 'turnId'> = {
    ...(standingText(standing) !== last.standing && { standing }),
    ...(matches.length > 0 && matchesNote(matches) !== last.matches && { matches }),
    ...(withdrawn.length > 0 && { withdrawn }),
  };
  await memory.record(turn, { matches: hits, others: news.standing?.entries ?? [] });
  const told: EventDraft[] = Object.keys(news).length ? [{ type: 'memory.recalled', turnId: turn.id, ...news }] : [];
  return [{ ...followed, found: hits.length }, ...told];
}
