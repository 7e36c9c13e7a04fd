import type { DraftOf, EventDraft } from '@muster/contracts';
import type { StepCall } from './state.ts';

/** All that the loop can do. Features add no moves. */
export type Move =
  | { kind: 'call-model' }
  | { kind: 'run-tools'; calls: readonly StepCall[] }
  | { kind: 'append'; events: readonly EventDraft[] }
  | { kind: 'finish'; event: DraftOf<'turn.finished'> }
  | { kind: 'park'; until: string | null };

/** A move made ready: what to log first, and what may be done once that is stored. */
export interface Plan {
  events: readonly EventDraft[];
  effect?: () => Promise<readonly EventDraft[]>;
  /** The effect only reads, so it need not wait until the events are stored. */
  isRepeatable?: boolean;
}

export const append = (...events: EventDraft[]): Move => ({ kind: 'append', events });
