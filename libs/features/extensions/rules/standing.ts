import { type FoundSkill, SkillSource } from '@muster/contracts';
import { SKILL_LIMITS } from '../contract/skill-files.ts';
import { keyOf } from './read-skill.ts';

const OWNERS: Record<SkillSource, string> = {
  personal: 'your own',
  workspace: "the workspace's",
  team: "the team's",
  plugin: "a plugin's",
  folder: "one in the workspace's files",
  built_in: 'the built-in one',
};

export const indexLine = ({ name, description }: Pick<FoundSkill, 'name' | 'description'>): string =>
  `- ${name}: ${description}`;

const rankOf = ({ source }: FoundSkill): number => SkillSource.options.indexOf(source);

export const byPrecedence = <One extends FoundSkill>(skills: readonly One[]): One[] =>
  skills.toSorted((a, b) => rankOf(a) - rankOf(b) || (a.name < b.name ? -1 : Number(a.name > b.name)));

/** All of them, each with its problem if it does not reach the prompt. The prompt and the check both come from this. */
export function standingOf(skills: readonly FoundSkill[]): FoundSkill[] {
  const winners = new Map<string, FoundSkill>();
  let room = SKILL_LIMITS.indexChars;
  function problemOf(skill: FoundSkill): string | undefined {
    const winner = winners.get(keyOf(skill.name));
    if (winner) return `Another of this name is used: ${winner.path ?? OWNERS[winner.source]}.`;
    winners.set(keyOf(skill.name), skill);
    if (skill.onlyByName) return 'It has disable-model-invocation, so it is loaded only when someone names it.';
    // Those stand in the description of the tool.
    if (skill.source === 'built_in') return undefined;
    if (indexLine(skill).length > room)
      return `The index is full at ${SKILL_LIMITS.indexChars} characters, so it is loaded only when someone names it.`;
    room -= indexLine(skill).length;
    return undefined;
  }
  return byPrecedence(skills).map((skill) => ({ ...skill, problem: skill.problem ?? problemOf(skill) }));
}
