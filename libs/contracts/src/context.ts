import { z } from 'zod';

export const REPLACE_CONTEXT = 'replace_context';
export const SEARCH_HISTORY = 'search_history';

/** Below this, the prompt and the tools leave a conversation next to no room. */
export const SMALL_CONTEXT_TOKENS = 8000;

export const ContextUse = z
  .object({
    tokens: z.int().meta({ description: "The request's size: the estimate, corrected by the provider's last count" }),
    estimate: z.int().meta({ description: 'Before that correction' }),
    window: z.int().optional().meta({ description: "The model's, where it is known" }),
    budget: z.int().optional().meta({ description: 'The most that a request should have' }),
    results: z
      .object({ each: z.int(), all: z.int() })
      .optional()
      .meta({ description: "How many estimated tokens the results of this step's calls may have" }),
  })
  .meta({ id: 'ContextUse' });
export type ContextUse = z.infer<typeof ContextUse>;

export const ContextSavings = z
  .object({
    messagesCompacted: z.int().meta({ description: 'Shortened, or replaced by a summary or by notes' }),
    messagesDropped: z.int(),
    tokensSaved: z.int(),
    filesSaved: z.int().meta({ description: 'Tool output that went to /session in place of the conversation' }),
  })
  .meta({ id: 'ContextSavings' });
export type ContextSavings = z.infer<typeof ContextSavings>;

export const NO_SAVINGS: ContextSavings = { messagesCompacted: 0, messagesDropped: 0, tokensSaved: 0, filesSaved: 0 };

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

export const SummaryPiece = z.object({
  upTo: z.int().meta({ description: 'The summary is of the messages before this one' }),
  readTo: z.int().meta({ description: 'With this piece, so many of their characters have been read' }),
  isLast: z.boolean(),
});
export type SummaryPiece = z.infer<typeof SummaryPiece>;

/** `/compact`, and what the summary should dwell on. Undefined for any other message. */
export function compactCommand(text: string): { focus: string } | undefined {
  const command = /^\s*\/compact(?:\s|$)/i.exec(text);
  return command ? { focus: text.slice(command[0].length).trim() } : undefined;
}
