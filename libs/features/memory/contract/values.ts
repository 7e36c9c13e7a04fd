import { Id, prose } from '@muster/contracts';
import { z } from 'zod';

export const MEMORY_LIMITS = {
  textChars: 2000,
  inScope: 5000,
  /** Proposals that one person has yet to decide. */
  waiting: 200,
} as const;

export const RECALL_MEMORY = 'recall_memory';

export const MemoryScope = z.enum(['session', 'workspace', 'personal', 'team']);
export type MemoryScope = z.infer<typeof MemoryScope>;

export const MemoryKind = z.enum(['fact', 'preference', 'decision', 'todo']);
export type MemoryKind = z.infer<typeof MemoryKind>;

export const MemorySource = z.enum(['person', 'phrase', 'model', 'extraction']);
export type MemorySource = z.infer<typeof MemorySource>;

export const MemoryText = prose(MEMORY_LIMITS.textChars).trim();

/** What an entry says, and for whom. */
export const MemoryDraft = z.object({ scope: MemoryScope, kind: MemoryKind, text: z.string() });
export type MemoryDraft = z.infer<typeof MemoryDraft>;

export const Recalled = MemoryDraft.extend({
  id: Id,
  shown: z.enum(['full', 'line', 'index']).meta({ description: 'How much of the entry `text` is' }),
}).meta({ id: 'Recalled' });
export type Recalled = z.infer<typeof Recalled>;

export const Standing = z.object({
  entries: z.array(Recalled),
  more: z.int().meta({ description: 'How many the budget had no room for' }),
});
export type Standing = z.infer<typeof Standing>;

export const TopicStep = z.object({
  topic: z.enum(['new', 'same', 'drifted', 'aside']).meta({ description: 'A second aside in a row is a new topic' }),
  parts: z.array(z.string()).meta({ description: 'Those of the message that say what it is about' }),
});
export type TopicStep = z.infer<typeof TopicStep>;

export const SkipReason = z.enum(['duplicate', 'waiting', 'declined', 'full']);
export type SkipReason = z.infer<typeof SkipReason>;

/** Why something was not put in a memory. */
export function describeSkip({ text, scope, reason }: MemoryDraft & { reason: SkipReason }): string {
  const why: Record<SkipReason, string> = {
    duplicate: `it is a duplicate of an entry that the ${scope} memory has already`,
    waiting: 'it is a duplicate of a proposal that is still waiting to be confirmed',
    declined: 'it is a duplicate, and the person has declined this before',
    full: 'too many proposals are waiting, or the memory is full',
  };
  return `${JSON.stringify(text)} was not added: ${why[reason]}.`;
}
