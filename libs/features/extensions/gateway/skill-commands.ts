import type { FoundSkill } from '@muster/contracts';
import type { CommandScope, CommandSource } from '@muster/gateway-kit';
import { commandKey, shortLine, withArguments } from '@muster/prompts';
import { SKILL_TOOL } from '../contract/skill-files.ts';
import { byPrecedence } from '../rules/standing.ts';
import type { SkillCheckService } from './skill-check.service.ts';

const nameOf = (skill: string): string => skill.replace(/[\s/]+/g, '-');

/** A skill's command only names it. The model loads it as any other, through the gate. */
export function skillCommands(check: SkillCheckService): CommandSource {
  async function usable({ user, workspace, view }: CommandScope): Promise<FoundSkill[]> {
    if (view?.session.agent) return [];
    const { skills, off } = await check.find(user, workspace, view?.session.id);
    return off ? [] : byPrecedence(skills).filter(({ problem }) => !problem);
  }
  return {
    kind: 'skill',

    list: async (scope) =>
      (await usable(scope)).map(({ name, description, path }) => ({
        name: nameOf(name),
        description: shortLine(description),
        argumentHint: '',
        source: 'skill',
        path,
      })),

    async expand(scope, { name, rest }) {
      const skill = (await usable(scope)).find((one) => commandKey(nameOf(one.name)) === commandKey(name));
      return (
        skill && withArguments(`Load ${JSON.stringify(skill.name)} with the tool ${SKILL_TOOL}, and follow it.`, rest)
      );
    },
  };
}
