import { z } from 'zod';
import { describeIssues } from './problems.ts';
import { PROGRAM_LIMITS } from './program-limits.ts';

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

export const CatalogTool = z.object({
  name: z.string(),
  description: z.string(),
  input_schema: z.unknown(),
  returns: z.string().optional(),
  direct_only: z.boolean(),
});
export type CatalogTool = z.infer<typeof CatalogTool>;

/** Each value is the text of its JSON, so that nothing is lost on the way. Null removes a key. */
export const StoreChanges = z.array(z.tuple([z.string(), z.string().nullable()]));
export type StoreChanges = z.infer<typeof StoreChanges>;

export const ProgramStart = z.object({ source: z.string(), seed: z.int(), store: StoreChanges, compact: z.boolean() });
export type ProgramStart = z.infer<typeof ProgramStart>;

/** A program is a function of its start and of these, one for each time that it is resumed. */
export const ProgramInput = z.object({
  now: z.number(),
  /** `ordinal` counts the program's calls from 1. With a `failure`, the call throws. */
  results: z.array(z.object({ ordinal: z.int(), failure: z.string().optional(), result: z.unknown().optional() })),
});
export type ProgramInput = z.infer<typeof ProgramInput>;

export const ProgramOutput = z.object({
  calls: z
    .array(z.object({ name: z.string().max(200), arguments: z.record(z.string(), z.unknown()) }))
    .max(PROGRAM_LIMITS.calls),
  printed: z.string().max(2 * PROGRAM_LIMITS.printedBytes),
  end: z.union([z.object({ stored: StoreChanges }), z.object({ error: z.string().max(10_000) })]).optional(),
});
export type ProgramOutput = z.infer<typeof ProgramOutput>;

export const failedWith = (error: string, printed = ''): ProgramOutput => ({ calls: [], printed, end: { error } });
