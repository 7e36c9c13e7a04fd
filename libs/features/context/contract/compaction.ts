import { ContextSavings } from '@muster/contracts';
import { z } from 'zod';

export const REPLACE_CONTEXT = 'replace_context';
export const CompactionCause = z.enum(['limit', 'overflow', 'person', 'model']);
export type CompactionCause = z.infer<typeof CompactionCause>;

/** How a history changed. Numbers count into its messages as they were. */
export const Compaction = z.object({
  cause: CompactionCause,
  trimmedUpTo: z.int().meta({ description: 'The messages before this one are shortened' }),
  isUnsaved: z.literal(true).optional().meta({ description: 'Their output could not be saved' }),
  removed: z
    .object({
      by: z.enum(['summary', 'notes', 'dropping']),
      upTo: z.int(),
      kept: z.array(z.int()).meta({ description: 'Those before `upTo` that stay' }),
      text: z.string().meta({ description: 'What the model reads in place of the others' }),
      exchanges: z.int().optional().meta({ description: 'How many have been dropped, in all' }),
    })
    .optional(),
  tokens: z.int().meta({ description: "The request's size afterwards" }),
  ...ContextSavings.shape,
});
export type Compaction = z.infer<typeof Compaction>;
