import { isScratchTarget, type Located, Refusal } from '@muster/contracts';
import { requireInside } from '@muster/workspace';
import type { ToolContext } from './handler.ts';
import { SAVED_BYTES } from './large-results.ts';
import { runOnFile } from './threads/pool.ts';

export function markSeen({ seen }: ToolContext, target: Located, digest: string): void {
  if (!isScratchTarget(target)) seen.set(requireInside(target), digest);
}

/** What the model has seen of a file goes with the file. */
export function markMoved({ seen }: ToolContext, from: Located, to: Located): void {
  if (!isScratchTarget(to)) seen.move(requireInside(from), requireInside(to));
}

/** The model knows what its own edit did. It still has not seen what someone else changed before that. */
export function markEdited(context: ToolContext, target: Located, digests: { before: string; after: string }): void {
  const path = requireInside(target);
  if (!context.seen.has(path) || context.seen.matches(path, digests.before)) markSeen(context, target, digests.after);
}

/** Comes before a file is replaced whole. A file that the model never read, or that is gone, has no change to lose. */
export async function refuseIfChanged({ files, seen }: ToolContext, target: Located): Promise<void> {
  const path = requireInside(target);
  const stats = seen.has(path) ? await files.stat(target) : undefined;
  if (!stats?.isFile()) return;
  if (stats.size <= SAVED_BYTES && seen.matches(path, await runOnFile(files, target, SAVED_BYTES, 'digest', null)))
    return;
  throw new Refusal(
    'conflict',
    `${target.path} was not replaced: it has changed since you read it, by a command, a person or another agent. Read it again, and keep those changes.`,
  );
}
