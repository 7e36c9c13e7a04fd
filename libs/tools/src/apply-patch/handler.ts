import { type FilePatch, messageOf, Refusal, type Target } from '@muster/contracts';
import { MAX_EDIT_BYTES, requireInside } from '@muster/workspace';
import { handler, ok, type ToolContext, targetAt } from '../handler.ts';
import { markEdited, markMoved, markSeen, refuseIfChanged } from '../seen.ts';
import { runOnFile } from '../threads/pool.ts';
import { encodeLike } from '../write-file/handler.ts';
import applyPatchSpec, { usesOf } from './spec.ts';

/** The old contents are held until the whole patch is in place. */
const MAX_HELD_BYTES = 64 * 1024 * 1024;

/** One change to one path. It has been checked, so only the disk can still refuse it. */
interface Change {
  path: string;
  heldBytes: number;
  make(): Promise<unknown>;
  takeBack(): Promise<unknown>;
  noteAsSeen(): void;
}

/** A change that is taken back by putting the path's present content there again. */
async function overContent(
  { files }: ToolContext,
  target: Target,
  change: Pick<Change, 'make' | 'noteAsSeen'>,
): Promise<Change> {
  const stats = await files.stat(target);
  if (stats && !stats.isFile()) throw new Refusal('conflict', `${target.path} is not an ordinary file.`);
  const old = stats && (await files.read(target, MAX_EDIT_BYTES));
  return {
    ...change,
    path: target.path,
    heldBytes: old?.length ?? 0,
    takeBack: () => (old ? files.write(target, old, { mode: stats.mode }) : files.remove(target)),
  };
}

async function moving(context: ToolContext, from: Target, to: Target): Promise<Change> {
  const { files } = context;
  const stats = await files.stat(from);
  if (!stats) throw files.missing(from);
  if (stats.isDirectory()) throw new Refusal('conflict', `${from.path} is a folder. Use move_file for it.`);
  if (await files.stat(to)) throw new Refusal('conflict', `${to.path} already exists.`);
  return {
    path: from.path,
    heldBytes: 0,
    make: () => files.move(from, to),
    takeBack: () => files.move(to, from),
    noteAsSeen: () => markMoved(context, from, to),
  };
}

/** `first` is the index of the file's first target. */
async function changesFor(context: ToolContext, file: FilePatch, first: number): Promise<Change[]> {
  const { files } = context;
  const { path } = file;
  const target = targetAt(context, first);
  if (file.kind === 'delete') {
    if (!(await files.stat(target))) throw files.missing(target);
    return [await overContent(context, target, { make: () => files.remove(target), noteAsSeen() {} })];
  }
  if (file.kind === 'add') {
    const { bytes, after } = await encodeLike(context, target, { path, content: file.content, encoding: undefined });
    await refuseIfChanged(context, target);
    const noteAsSeen = (): void => markSeen(context, target, after);
    return [await overContent(context, target, { make: () => files.write(target, bytes), noteAsSeen })];
  }
  const changes: Change[] = [];
  if (file.hunks.length) {
    const patched = await runOnFile(files, target, MAX_EDIT_BYTES, 'patchBytes', { path, hunks: file.hunks });
    const noteAsSeen = (): void => markEdited(context, target, patched);
    changes.push(await overContent(context, target, { make: () => files.write(target, patched.bytes), noteAsSeen }));
  }
  const from = first + changes.length;
  if (file.moveTo) changes.push(await moving(context, targetAt(context, from), targetAt(context, from + 1)));
  return changes;
}

async function checkedChanges(context: ToolContext, patch: readonly FilePatch[]): Promise<Change[]> {
  const changes: Change[] = [];
  const taken = new Set<string>();
  let first = 0;
  for (const file of patch) {
    const { length } = usesOf(file);
    for (const path of new Set(context.targets.slice(first, first + length).map(requireInside))) {
      if (taken.has(path)) throw new Refusal('invalid_request', `The patch names ${path} twice.`);
      taken.add(path);
    }
    changes.push(...(await changesFor(context, file, first)));
    first += length;
    if (changes.reduce((sum, { heldBytes }) => sum + heldBytes, 0) > MAX_HELD_BYTES)
      throw new Refusal('too_large', `The files of one patch may have ${MAX_HELD_BYTES} bytes together.`);
  }
  return changes;
}

/** Returns the paths that could not be put back. */
async function takeBack(made: readonly Change[]): Promise<string[]> {
  const left: string[] = [];
  for (const change of made.toReversed()) await change.takeBack().catch(() => left.push(change.path));
  return left;
}

function describe(file: FilePatch): string {
  if (file.kind !== 'update') return `${file.kind === 'add' ? 'A' : 'D'} ${file.path}`;
  return file.moveTo ? `R ${file.path} -> ${file.moveTo}` : `M ${file.path}`;
}

export default handler(applyPatchSpec, async ({ files: patch }, context) => {
  const made: Change[] = [];
  try {
    for (const change of await checkedChanges(context, patch)) {
      await change.make();
      made.push(change);
    }
  } catch (error) {
    const left = await takeBack(made);
    if (left.length)
      throw new Refusal('unavailable', `The patch failed, and ${left.join(', ')} stayed changed. ${messageOf(error)}`);
    throw error instanceof Refusal ? new Refusal(error.code, `No file was changed. ${error.message}`) : error;
  }
  for (const change of made) change.noteAsSeen();
  return ok(`Applied the patch: ${patch.map(describe).join(', ')}`, {
    files: [...new Set(context.targets.map(requireInside))],
  });
});
