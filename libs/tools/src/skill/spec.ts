import { SKILL_TOOL } from '@muster/contracts';
import { BUILT_IN_SKILLS, indexLine } from '@muster/skills';
import { z } from 'zod';
import { spec } from '../spec.ts';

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
