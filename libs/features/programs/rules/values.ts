import { StoreChanges } from '@muster/contracts';
import { z } from 'zod';
import { PROGRAM_LIMITS } from './limits.ts';

export const CatalogTool = z.object({
  name: z.string(),
  description: z.string(),
  input_schema: z.unknown(),
  returns: z.string().optional(),
  direct_only: z.boolean(),
});
export type CatalogTool = z.infer<typeof CatalogTool>;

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
