import type { ActiveTurn } from '@muster/core';

export interface ContextPorts {
  /** The summary model of the turn's workspace, if it has one that can be used. */
  summaryModelFor(turn: ActiveTurn): Promise<string | undefined>;
}
