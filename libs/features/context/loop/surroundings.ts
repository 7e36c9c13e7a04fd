import { allowedHostsOf, type GitState, type Surroundings, type WorkspaceSettings } from '@muster/contracts';
import { briefingOf, type Feature, note, sessionSlice, toolsOfTurn, withNotesFirst } from '@muster/core';

const LIST_CHARS = 140;

const described = sessionSlice<{ text: string }>('surroundings', { text: '' });

/** As many as fit on a short line, of `count` in all. */
function listOf(items: readonly string[], count = items.length): string {
  let room = LIST_CHARS;
  const shown = items.filter(({ length }) => {
    room -= length + 2;
    return room >= 0;
  });
  const rest = count - shown.length;
  return [...shown, ...(rest ? [`${rest} ${shown.length ? 'more' : 'in all'}`] : [])].join(', ');
}

function gitLine({ branch, changes }: GitState): string {
  const head = branch === null ? 'detached HEAD' : `branch ${branch}`;
  if (!changes) return `Git: ${head}.`;
  return `Git: ${head}. Uncommitted changes: ${listOf(changes.first, changes.count) || 'none'}.`;
}

export function describeSurroundings(now: Date, settings: WorkspaceSettings, found?: Surroundings): string {
  const toolchains = listOf([...settings.toolchains, ...(found?.programs ?? [])]);
  return [
    `[Muster] Today is ${now.toISOString().slice(0, 10)} (UTC).`,
    ...(found?.git ? [gitLine(found.git)] : []),
    ...(toolchains ? [`Toolchains: ${toolchains}.`] : []),
    `Hosts that commands can reach: ${listOf(allowedHostsOf(settings)) || 'none'}.`,
  ].join('\n');
}

/** Tells the model where it is before a turn's first step, unless the history says the same already. */
export const surroundingsFeature: Feature = {
  reduceTurn(state, event) {
    if (event.type !== 'surroundings.described') return state;
    const told = withNotesFirst(state, [{ ...note(event.text), from: { kind: 'surroundings' }, isReference: true }]);
    return described.set(told, { text: event.text });
  },

  isPinned: (state, { from, text }) => from?.kind === 'surroundings' && text === described.of(state).text,

  async beforeModel(context) {
    const { world, state, turn } = context;
    const briefing = await briefingOf(context);
    if (!briefing || 'problem' in briefing || !toolsOfTurn(context).length) return undefined;
    const text = describeSurroundings(world.clock.now(), world.settings, briefing.surroundings);
    if (text === described.of(state).text) return undefined;
    return { events: [{ type: 'surroundings.described', turnId: turn.id, text }] };
  },
};
