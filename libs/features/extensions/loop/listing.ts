import type { DraftOf, FoundSkill } from '@muster/contracts';
import { GROUP_MARK } from '@muster/contracts';
import type { TurnState } from '@muster/core';
import { sessionSlice } from '@muster/core';
import { SKILL_TOOL } from '../contract/skill-files.ts';
import { indexLine, standingOf } from '../rules/standing.ts';
import type { Equipment } from './ports.ts';

// What the model is told of its skills and servers.

declare module '@muster/core' {
  interface Origins {
    index: object;
  }
}

const INSTRUCTIONS_CHARS = 6000;
const NONE_LEFT = '[Muster] The skills and MCP servers that were listed earlier are no longer available.';

/** What the model was last told. */
export const listed = sessionSlice('extensions', { text: '' });

function skillLines(skills: readonly FoundSkill[]): string[] {
  const usable = standingOf(skills).filter(({ problem }) => !problem);
  const heading = `Skills. When a task fits one, load it with the tool ${SKILL_TOOL} before you begin:`;
  return usable.length ? [heading, ...usable.map(indexLine)] : [];
}

function serverLines(servers: Equipment['servers']): string[] {
  let room = INSTRUCTIONS_CHARS;
  const lines = servers.map(({ name, problem, listing }) => {
    const said = (listing?.instructions ?? '').replace(/\s+/g, ' ').trim();
    room -= said.length;
    if (problem) return `- ${name}: it cannot be used now. ${problem}`;
    return said && room >= 0 ? `- ${name}, which says of itself: ${JSON.stringify(said)}` : `- ${name}`;
  });
  const heading = `MCP servers. Their tools are named SERVER${GROUP_MARK}TOOL. If you are not offered those directly, search for them by the server's name:`;
  return lines.length ? [heading, ...lines] : [];
}

/** It is appended when it changes, and is no part of the system prompt, so the provider's cache holds. */
export function indexFor(
  state: TurnState,
  { skills, servers }: Equipment,
  inFolders: readonly FoundSkill[],
): DraftOf<'index.listed'>[] {
  const index = listed.of(state).text;
  const lines = [...(skills ? skillLines([...skills, ...inFolders]) : []), ...serverLines(servers)];
  const opening = '[Muster] This list replaces any earlier one.';
  const text = lines.length ? [opening, ...lines].join('\n') : index && NONE_LEFT;
  return text === index ? [] : [{ type: 'index.listed', turnId: state.turn.id, text }];
}
