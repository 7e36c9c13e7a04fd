import type { DraftOf, EventDraft } from '@muster/contracts';
import type { ActiveTurn } from '@muster/core';
import type { MemoryDraft, Recalled } from '../contract/values.ts';
import type { Entry } from '../rules/showing.ts';

/** The memories that a turn's sender may have in this session. While there are none, it costs nothing. */
export interface MemoryPorts {
  /** It changes whenever those memories do, and is empty if there are none. */
  stamp(turn: ActiveTurn): Promise<string>;
  /** Decisions and open to-dos, the one with the best claim first. */
  standing(turn: ActiveTurn): Promise<{ entries: Entry[]; total: number }>;
  /** Those of them that are still to be recalled. */
  entries(turn: ActiveTurn, ids: readonly string[]): Promise<Entry[]>;
  matches(turn: ActiveTurn, parts: readonly string[], signal: AbortSignal): Promise<Recalled[]>;
  /** These three are safe to repeat. */
  record(turn: ActiveTurn, used: Record<'matches' | 'others', readonly Entry[]>): Promise<void>;
  propose(turn: ActiveTurn, draft: MemoryDraft): Promise<EventDraft[]>;
  settle(turn: ActiveTurn, status: DraftOf<'turn.finished'>['status']): Promise<void>;
}
