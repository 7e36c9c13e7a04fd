import { z } from 'zod';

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

export const SkillFile = z.object({ path: z.string(), base64: z.string() });
export type SkillFile = z.infer<typeof SkillFile>;

/** One skill of an upload. `folder` is where it was in there, and `files` are those beside its SKILL.md in an archive. */
export const UnpackedSkill = z.union([
  z.object({ folder: z.string(), markdown: z.string(), files: z.array(SkillFile).optional() }),
  z.object({ folder: z.string(), problem: z.string() }),
]);
export type UnpackedSkill = z.infer<typeof UnpackedSkill>;
