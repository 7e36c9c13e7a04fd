import { posix } from 'node:path';
import { type PathUse, Refusal } from '@muster/contracts';
import { requireInside, resolvedPath } from '@muster/workspace';
import { failure, handler, ok, type ToolContext, targetAt } from '../handler.ts';
import { markMoved, refuseIfChanged } from '../seen.ts';
import moveFileSpec from './spec.ts';

const MAX_MOVED = 2000;

/** Each file in a folder leaves one path and takes another, and the gate has to see both. */
async function movedWithin(context: ToolContext, from: string, to: string, found: PathUse[]): Promise<PathUse[]> {
  for (const entry of await context.files.list(resolvedPath(from))) {
    const source = posix.join(from, entry.name);
    const destination = posix.join(to, entry.name);
    const hidden = await context.hidden.find(source, entry.isDirectory());
    if (hidden)
      throw new Refusal('forbidden', `Nothing was moved: the folder holds a hidden path, since ${hidden.why}.`);
    const before = found.length;
    if (entry.isDirectory()) await movedWithin(context, source, destination, found);
    // An empty folder counts too, or undo would leave it behind.
    if (found.length === before) found.push({ path: source, use: 'leave' }, { path: destination, use: 'arrive' });
    if (found.length > 2 * MAX_MOVED)
      throw new Refusal('too_large', `move_file takes ${MAX_MOVED} files at most. Use bash.`);
  }
  return found;
}

export default handler(
  moveFileSpec,
  async ({ from, to, overwrite }, context) => {
    const { files } = context;
    const source = targetAt(context, 0);
    const destination = targetAt(context, 1);
    const moved = await files.stat(source);
    if (!moved) throw files.missing(source);
    if (requireInside(source) === requireInside(destination)) return failure(`${from} and ${to} are the same path.`);
    if (requireInside(destination).startsWith(`${requireInside(source)}/`))
      return failure(`${from} cannot be moved into itself.`);
    const there = await files.stat(destination);
    if (there?.isDirectory() || (to.endsWith('/') && !moved.isDirectory()))
      return failure(`${to} is a folder. Give the whole new path, with the name.`);
    if (there && !overwrite) return failure(`${to} already exists. Set overwrite to replace it.`);
    await refuseIfChanged(context, destination);
    await files.move(source, destination);
    // A move's targets come in pairs.
    for (let at = 0; at < context.targets.length; at += 2)
      markMoved(context, targetAt(context, at), targetAt(context, at + 1));
    return ok(`Moved ${from} to ${to}.`, { from: requireInside(source), to: requireInside(destination) });
  },
  async ({ from, to }, context) => {
    const source = await context.files.inspectEntry(from);
    const destination = await context.files.inspectEntry(to);
    const isFolder = source.resolved && destination.resolved && (await context.files.stat(source))?.isDirectory();
    return [
      { path: from, use: 'leave' },
      { path: to, use: 'arrive' },
      ...(isFolder ? await movedWithin(context, requireInside(source), requireInside(destination), []) : []),
    ];
  },
);
