import { z } from 'zod';

/** In any folder, they hold for all work in it. The model gets them in this order. */
export const INSTRUCTION_FILES = [
  'AGENTS.md',
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  'GEMINI.md',
  '.github/copilot-instructions.md',
  '.cursorrules',
  'CLAUDE.local.md',
];

/** In any folder too. Each file in them says when it holds. */
export const RULE_FOLDERS = { claude: '.claude/rules', cursor: '.cursor/rules' };

/** A folder that has an entry of one of these names may have instructions. */
export const INSTRUCTION_NAMES = [
  ...new Set([...INSTRUCTION_FILES, ...Object.values(RULE_FOLDERS)].map((path) => path.replace(/\/.*/, ''))),
];

/** A file of instructions, as a runner has found it. The gate has not judged it yet. */
export const Instructions = z.object({
  /** Where they hold. Empty is the whole workspace. */
  folder: z.string(),
  path: z.string(),
  /** Where `path` leads, if it is a link. */
  resolved: z.string().optional(),
  importedBy: z.string().optional(),
  /** They hold only for the files of `folder` that these match. */
  globs: z.array(z.string()).optional(),
  /** `text` only says when the model should read the file. */
  isOnRequest: z.literal(true).optional(),
  /** Of the text alone, so a copy has the same. */
  digest: z.string(),
  /** Empty for a file that only imports others. */
  text: z.string(),
  /** Why it is left out. */
  problem: z.string().optional(),
});
export type Instructions = z.infer<typeof Instructions>;

/** A file of a command or a role, less its text. The gate has not judged it yet. */
export const PromptFile = Instructions.pick({ path: true, resolved: true, problem: true }).extend({
  name: z.string(),
  description: z.string(),
  argumentHint: z.string(),
});
export type PromptFile = z.infer<typeof PromptFile>;
