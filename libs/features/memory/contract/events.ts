import type { EventOf } from '@muster/contracts';
import { Id, loggedEvent } from '@muster/contracts';
import { z } from 'zod';
import { MemoryDraft, MemorySource, Recalled, SkipReason, Standing, TopicStep } from './values.ts';

export const MEMORY_EVENTS = [
  loggedEvent('topic.followed', {
    ...TopicStep.shape,
    stamp: z.string().meta({ description: 'It changes whenever the memories in reach do' }),
    found: z.int().optional().meta({ description: 'How many matched, if memories were looked up' }),
  }),
  loggedEvent('memory.recalled', {
    standing: Standing.optional().meta({ description: 'Decisions and open to-dos, unless they are as last time' }),
    matches: z.array(Recalled).optional().meta({ description: 'Those for the topic, with the same proviso' }),
    withdrawn: z.array(Id).optional().meta({ description: 'Earlier matches that have changed or are gone' }),
  }),
  loggedEvent('memory.proposed', { memoryId: Id, source: MemorySource, ...MemoryDraft.shape }),
  loggedEvent('memory.skipped', {
    reason: SkipReason,
    memoryId: Id.optional().meta({ description: 'The entry that it is a duplicate of' }),
    source: MemorySource,
    ...MemoryDraft.shape,
  }),
] as const;

declare module '@muster/contracts' {
  interface FeatureEvents {
    memory: EventOf<typeof MEMORY_EVENTS>;
  }
}
