import { z } from 'zod';
import { describeIssues } from './issues.ts';

const ProgramOptions = z.strictObject({
  description: z.string().max(500).optional(),
  timeout_ms: z
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .optional(),
  result_view: z.enum(['full', 'compact']).default('full'),
  max_output_tokens: z.int().min(0).max(32_768).default(8192),
});
export type ProgramOptions = z.infer<typeof ProgramOptions>;

export const USUAL_PROGRAM_OPTIONS = ProgramOptions.parse({});

/** From a program's first line, `// @run_code: {…}`. A text says what is wrong with that. */
export function programOptions(source: string): ProgramOptions | string {
  const json = /^\s*\/\/[ \t]*@run_code\b:?(.*)/.exec(source)?.[1] ?? '{}';
  if (/^(\/\/.*\r?\n\s*)+\/\/[ \t]*@run_code\b/.test(source.trimStart().slice(0, 10_000)))
    return '"// @run_code:" must be the first line';
  try {
    const { data, error } = ProgramOptions.safeParse(JSON.parse(json));
    return (
      data ??
      `its options are wrong (${describeIssues(error)}). There is: ${Object.keys(ProgramOptions.shape).join(', ')}`
    );
  } catch {
    return 'what follows "// @run_code:" must be one JSON object, on that line';
  }
}

/** Each value is the text of its JSON, so that nothing is lost on the way. Null removes a key. */
export const StoreChanges = z.array(z.tuple([z.string(), z.string().nullable()]));
export type StoreChanges = z.infer<typeof StoreChanges>;
