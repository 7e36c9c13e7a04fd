import type { Approval, Checklist, RunningChild } from '@muster/api';
import type { MessageRow, OpenTurn, Row, WindowUse } from './rows.ts';
import type { Span } from './spans.ts';
import { withChild } from './spend.ts';

/** The whole of a transcript at one moment, for a view that can redraw. */
export interface Snapshot {
  rows: readonly Row[];
  /** Messages whose turns have not started yet. */
  queued: readonly MessageRow[];
  turn: OpenTurn | undefined;
  /** As of the last request or compaction. */
  window: WindowUse | undefined;
  /** The model's plan, as it last set it. */
  checklist: Checklist;
  /** By turn. */
  spans: ReadonlyMap<string, ReadonlyMap<string, Span>>;
  hasRunningChildren: boolean;
  runningChildTurnIds: readonly string[];
}

/** Adds to the open turn what its children have cost so far. One that has ended is in its spend already. */
export function withRunningCosts(snapshot: Snapshot, children: readonly RunningChild[]): Snapshot {
  const { turn, runningChildTurnIds } = snapshot;
  const counted = children.filter(
    ({ turnId, parentTurnId, costUsd }) =>
      parentTurnId === turn?.id && runningChildTurnIds.includes(turnId) && costUsd !== '0',
  );
  return turn && counted.length
    ? { ...snapshot, turn: { ...turn, spend: counted.reduce(withChild, turn.spend) } }
    : snapshot;
}

/** With no turn in its way, a message is about to be taken up, unless it is held. */
export const startingMessage = ({ turn, queued }: Snapshot): MessageRow | undefined =>
  turn ? undefined : queued.find(({ heldUntil }) => !heldUntil);

/** Adds what child sessions wait for. The rows go last, since the call that started a child may be far above. */
export function withChildApprovals(snapshot: Snapshot, approvals: readonly Approval[]): Snapshot {
  if (!snapshot.hasRunningChildren || !approvals.length) return snapshot;
  const rows = approvals.map(
    (approval): Row => ({ kind: 'child-approval', key: approval.id, turnId: approval.turnId, approval }),
  );
  return {
    ...snapshot,
    rows: [...snapshot.rows, ...rows],
    turn: snapshot.turn && { ...snapshot.turn, isWaiting: true },
  };
}
