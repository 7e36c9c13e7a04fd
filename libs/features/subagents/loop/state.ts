import type { ChildEnd, DraftOf, Flow, SentAttachment } from '@muster/contracts';
import type { ActiveTurn, SessionState, TurnState } from '@muster/core';
import { findCall, sessionSlice, turnSlice } from '@muster/core';
import type { Goal } from '../rules/flow.ts';

export type Wait = Pick<DraftOf<'child.awaited'>, 'childTurnIds' | 'until' | 'ends'>;

export interface FlowTask {
  flow: Flow;
  goal: Goal;
  attachments: readonly SentAttachment[];
}

/** `turnId` is that of the turn which started the child's. */
type KnownEnd = ChildEnd & { turnId?: string };

/** The turns of the session's children that have ended, by their ids. */
export const children = sessionSlice<{ ends: ReadonlyMap<string, KnownEnd> }>('children', { ends: new Map() });

export const withEnds = <State extends SessionState>(state: State, ends: readonly KnownEnd[]): State =>
  children.set(state, {
    ends: new Map([...children.of(state).ends, ...ends.map((end) => [end.childTurnId, end] as const)]),
  });

/** A call that waits for one of them after all brings it back from the log. */
export const withoutEarlierEnds = (state: TurnState): TurnState =>
  children.set(state, {
    ends: new Map(
      children
        .of(state)
        .ends.entries()
        .filter(([, end]) => end.turnId === state.turn.id),
    ),
  });

interface OfTurn {
  /** By the id of the call that waits. */
  waits: ReadonlyMap<string, Wait>;
  /** Set once the turn's flow has begun. */
  task: FlowTask | undefined;
}

export const delegation = turnSlice<OfTurn>('delegation', { waits: new Map(), task: undefined });

/** The task of the flow that made a call, if one did. */
export const flowTaskOf = (turn: ActiveTurn, callId: string): FlowTask | undefined =>
  findCall(turn, callId)?.madeBy === 'flow' ? delegation.of(turn).task : undefined;
