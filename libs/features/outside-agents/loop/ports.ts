import type { TurnError } from '@muster/contracts';
import type { ActiveTurn, DeltaKind, Problem } from '@muster/core';
import type { AgentAccess, Segment, SegmentRequest } from '../contract/values.ts';

/** The program that a session hands its turns to. */
export interface OutsideAgentPorts {
  access(turn: ActiveTurn): Promise<AgentAccess | Problem>;
  /** One that is alive and has the copy ready. Throws if aborted. */
  runner(signal: AbortSignal): Promise<string | Problem>;
  /** Why a budget refuses a prompt, whose cost nobody can know beforehand. Throws if aborted. */
  fund(turn: ActiveTurn, promptId: string, signal: AbortSignal): Promise<TurnError | null>;
  /** Run or attach. An abort cancels the prompt, and its segment is still awaited. Undefined if the runner has died. */
  read(
    request: Omit<SegmentRequest, 'seen' | 'cancel'> & { turnId: string; runner: string },
    onDelta: (kind: DeltaKind, text: string) => void,
    cancel: AbortSignal,
  ): Promise<Segment | undefined>;
}
