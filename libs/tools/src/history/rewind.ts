import { filesOf, type TurnRef } from './records.ts';
import type { Tracker } from './tracker.ts';
import type { Version } from './versions.ts';

export interface Rewind {
  versions: Map<string, Version>;
  /** The commit to go back to, if a later turn may have left it. */
  head: string | undefined;
}

/** What turns a copy of the files as they are now into those that `turn` left. `later` is in running order. */
export function rewindTo(
  { records }: Tracker,
  turn: TurnRef,
  later: readonly { turnId: string; hasChanges: boolean }[],
): Rewind {
  const after = later.flatMap(({ turnId, hasChanges }) => {
    const ref = { sessionId: turn.sessionId, turnId };
    return (hasChanges ? records.get(ref) : records.find(ref)) ?? [];
  });
  const own = records.find(turn);
  const undone = own ? filesOf(own).filter(({ swap }) => swap?.undone) : [];
  const versions = new Map([
    ...after.toReversed().flatMap(({ paths }) => paths.map(({ path, before }): [string, Version] => [path, before])),
    ...undone.map(({ path, after }): [string, Version] => [path, after]),
  ]);
  return { versions, head: after[0]?.head };
}
