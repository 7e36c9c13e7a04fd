import type { EventOf } from '@muster/contracts';
import { loggedEvent } from '@muster/contracts';
import { z } from 'zod';
import { Passage } from './values.ts';

export const KNOWLEDGE_EVENTS = [loggedEvent('knowledge.recalled', { passages: z.array(Passage) })] as const;

declare module '@muster/contracts' {
  interface FeatureEvents {
    knowledge: EventOf<typeof KNOWLEDGE_EVENTS>;
  }
}
