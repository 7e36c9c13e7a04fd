import { z } from 'zod';
import { noNul, PathArgument, spec } from '../spec.ts';

const Pattern = z
  .string()
  .min(1)
  .max(2000)
  .refine(...noNul);
const Glob = Pattern.describe('A glob such as *.ts, or from the workspace root such as src/**/*.test.ts');
const Where = PathArgument.optional().describe('A folder or file to search; the whole workspace by default');
const SKIPPED = 'It skips .git, node_modules and what .gitignore lists, unless path points there.';

export const grepSpec = spec({
  name: 'grep',
  description: `Search the text of files with a regular expression, as ripgrep does. Gives path:line:text. ${SKIPPED}`,
  tier: 'read',
  repeatable: true,
  arguments: z.strictObject({
    pattern: Pattern,
    path: Where,
    glob: Glob.optional(),
    ignore_case: z.boolean().optional(),
    literal: z.boolean().optional().describe('Take the pattern as plain text'),
    context: z.int().min(0).max(20).optional().describe('Lines to show around each match'),
  }),
});

export const findFilesSpec = spec({
  name: 'find_files',
  description: `List the files whose names match a glob, or all of them. ${SKIPPED}`,
  tier: 'read',
  repeatable: true,
  arguments: z.strictObject({ pattern: Glob.optional(), path: Where }),
});
