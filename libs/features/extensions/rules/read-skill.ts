import type { SkillHead } from '@muster/contracts';
import { oneLine, readFrontMatter } from '@muster/prompts';
import { SKILL_LIMITS } from '../contract/skill-files.ts';

const USUAL_NAME = /^[a-z0-9]+(-[a-z0-9]+)*$/;
/** Other agents act on these. */
const WITHOUT_EFFECT = ['allowed-tools', 'hooks', 'model', 'context', 'agent'];

export type ReadSkill = (SkillHead & { body: string }) | { problem: string };

/** Names are told apart as people hear them. */
export const keyOf = (name: string): string => name.trim().normalize().toLowerCase();

/** `folder` is the name of the folder that held it, which serves if it gives none. */
export function readSkill(markdown: string, folder = ''): ReadSkill {
  const read = readFrontMatter(markdown);
  if (typeof read === 'string') return { problem: `${read}.` };
  const { fields, body, warnings } = read;
  const given = oneLine(fields.get('name'));
  const description = oneLine(fields.get('description'));
  const name = given || oneLine(folder);
  const { nameChars, descriptionChars } = SKILL_LIMITS;
  if (!name) return { problem: 'its front matter has no `name`.' };
  if (name.length > nameChars) return { problem: `its \`name\` has over ${nameChars} characters.` };
  if (!description) return { problem: 'its front matter has no `description`, by which a model would choose it.' };

  const remarks = [
    !given && "It has no `name`, so it has its folder's.",
    given && !USUAL_NAME.test(name) && 'Other agents take only names of small letters, digits and dashes.',
    description.length > descriptionChars && `Its description was cut to ${descriptionChars} characters.`,
    !body && 'It has no text after its front matter.',
    ...WITHOUT_EFFECT.map((field) => fields.has(field) && `\`${field}\` has no effect here.`),
  ];
  return {
    name,
    description: description.slice(0, descriptionChars).toWellFormed(),
    onlyByName: /^(true|yes)$/i.test(oneLine(fields.get('disable-model-invocation'))),
    warnings: [...warnings, ...remarks.flatMap((remark) => remark || [])],
    body,
  };
}
