import type { PromptFile } from '@muster/contracts';
import { briefingOf, type Feature, note, policyOf, sessionSlice, toolsOfTurn, withNotesFirst } from '@muster/core';
import { admitted } from '../rules/admit-instructions.ts';
import { toSkip } from './instructions.ts';

const SPAWN_TOOL = 'spawn_agent';
const DESCRIPTIONS_CHARS = 8000;
const MAX_PROBLEMS = 10;
const NONE_LEFT = "[Muster] The project's roles that were listed earlier are no longer available.";

/** The roles in the project's files, as the model was last told of them. */
export const projectRoles = sessionSlice<{ names: readonly string[]; text: string }>('roles', { names: [], text: '' });

function listOf(roles: readonly PromptFile[]): string {
  let room = DESCRIPTIONS_CHARS;
  const lines = roles.map(({ name, description }) => {
    room -= description.length;
    return room < 0 ? `- ${name}` : `- ${name}: ${description}`;
  });
  return [`[Muster] The project has these roles for ${SPAWN_TOOL}. This list replaces any earlier one.`, ...lines].join(
    '\n',
  );
}

/** Lists them before a turn's first step, unless the history says the same already. */
export const projectRolesFeature: Feature = {
  reduceTurn(state, event) {
    if (event.type !== 'roles.listed') return state;
    const { names, text } = event;
    const told = withNotesFirst(state, [{ ...note(text), from: { kind: 'roles' }, isReference: true }]);
    return projectRoles.set(told, { names, text });
  },

  isPinned: (state, { from, text }) => from?.kind === 'roles' && text === projectRoles.of(state).text,

  async beforeModel(context) {
    const { state, turn } = context;
    const briefing = await briefingOf(context);
    if (!briefing || 'problem' in briefing || !toolsOfTurn(context).some(({ name }) => name === SPAWN_TOOL))
      return undefined;
    const found = briefing.roles?.length ? admitted(briefing.roles, await policyOf(context)) : [];
    const usable = found.filter(({ problem }) => !problem);
    const earlier = projectRoles.of(state).text;
    const text = usable.length ? listOf(usable) : earlier && NONE_LEFT;
    const skipped = toSkip(state, found.filter(({ problem }) => problem).slice(0, MAX_PROBLEMS));
    if (text === earlier) return { events: skipped };
    return {
      events: [{ type: 'roles.listed', turnId: turn.id, names: usable.map(({ name }) => name), text }, ...skipped],
    };
  },
};
