import { z } from 'zod';
import { Id } from './values.ts';

/** Of two skills with one name, the one whose source comes first here is used. */
export const SkillSource = z.enum(['personal', 'workspace', 'team', 'plugin', 'folder', 'built_in']);
export type SkillSource = z.infer<typeof SkillSource>;

export const SkillHead = z.object({
  name: z.string(),
  description: z.string(),
  onlyByName: z.boolean().meta({ description: 'It has `disable-model-invocation`, so the index leaves it out' }),
  warnings: z.array(z.string()),
});
export type SkillHead = z.infer<typeof SkillHead>;

export const FoundSkill = SkillHead.extend({
  source: SkillSource,
  id: Id.optional().meta({ description: 'If it is stored' }),
  path: z.string().optional().meta({ description: "If it is in the workspace's files" }),
  problem: z.string().optional().meta({ description: 'Why the model is not told of it' }),
});
export type FoundSkill = z.infer<typeof FoundSkill>;
