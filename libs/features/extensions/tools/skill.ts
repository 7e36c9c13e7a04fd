import { spec } from '@muster/contracts';
import { z } from 'zod';
import { SKILL_TOOL } from '../contract/skill-files.ts';
import { BUILT_IN_SKILLS } from '../rules/built-in.ts';
import { indexLine } from '../rules/standing.ts';

export const skillSpec = spec({
  name: SKILL_TOOL,
  reach: 'both',
  description: [
    "Load a skill's instructions. There are those that Muster lists, and:",
    ...BUILT_IN_SKILLS.map(indexLine),
  ].join('\n'),
  tier: 'read',
  repeatable: true,
  arguments: z.strictObject({ name: z.string().min(1).max(200) }),
});
