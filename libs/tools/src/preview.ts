import type { Located } from '@muster/contracts';
import { CopyFiles, diffBetween, MAX_EDIT_BYTES, requireInside } from '@muster/workspace';
import type { Handler, ToolContext } from './handler.ts';
import { clip } from './words.ts';

const MAX_CHARS = 200_000;

/** The working copy, with every change noted and none made. */
class DryRunFiles extends CopyFiles {
  readonly diffs: string[] = [];

  override async write(target: Located, bytes: Uint8Array | AsyncIterable<Uint8Array>): Promise<boolean> {
    const before = await this.contentOf(target);
    if (bytes instanceof Uint8Array) this.diffs.push(diffBetween(requireInside(target), before, Buffer.from(bytes)));
    return before === null;
  }

  override async remove(target: Located): Promise<void> {
    this.diffs.push(diffBetween(requireInside(target), await this.contentOf(target), null));
  }

  override async move(_from: Located, to: Located): Promise<void> {
    if (await this.stat(to)) await this.remove(to);
  }

  private async contentOf(target: Located): Promise<Buffer | null> {
    return (await this.stat(target))?.isFile() ? this.read(target, MAX_EDIT_BYTES) : null;
  }
}

/** The diff of a write, by running its own handler. Empty if it would fail or change no text. */
export async function preview(handler: Handler, args: unknown, context: ToolContext): Promise<string> {
  // Only a tool that names what it writes does all of that through `files`.
  if (handler.spec.tier !== 'write' || !context.targets.length) return '';
  const files = new DryRunFiles(context.files.root, context.files.options);
  // The real call reports the failure. The preview then shows only what was written before it.
  await handler.handle(args, { ...context, files }).catch(() => {});
  return clippedDiff(files.diffs.join(''));
}

export const clippedDiff = (diff: string): string =>
  diff.length > MAX_CHARS ? `${clip(diff, MAX_CHARS)}\n[The rest of the diff is left out.]\n` : diff;
