import { z } from 'zod';
import { Id } from './values.ts';

export const SKILL_TOOL = 'skill';
export const SKILL_FILE = 'SKILL.md';

export const SKILL_LIMITS = {
  nameChars: 64,
  descriptionChars: 1024,
  markdownBytes: 256 * 1024,
  archiveBytes: 10 * 2 ** 20,
  unpackedBytes: 20 * 2 ** 20,
  files: 1000,
  inScope: 200,
  indexChars: 16_000,
};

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

export const SkillFile = z.object({ path: z.string(), base64: z.string() });
export type SkillFile = z.infer<typeof SkillFile>;

/** One skill of an upload. `folder` is where it was in there, and `files` are those beside its SKILL.md in an archive. */
export const UnpackedSkill = z.union([
  z.object({ folder: z.string(), markdown: z.string(), files: z.array(SkillFile).optional() }),
  z.object({ folder: z.string(), problem: z.string() }),
]);
export type UnpackedSkill = z.infer<typeof UnpackedSkill>;
