import { type Located, Refusal } from '@muster/contracts';
import type { ToolContext } from '@muster/tools';
import { type CopyFiles, decodeTextFile, requireInside } from '@muster/workspace';
import { INSTRUCTION_LIMITS } from '../contract/instructions.ts';

const READ_BYTES = 4 * 1024 * 1024;
const MAX_DEPTH = 5;
const MAX_FOLDERS = 200;

export type Copy = Pick<ToolContext, 'files' | 'hidden'>;

/** With LF for every line ending. */
export async function readText(files: CopyFiles, target: Located): Promise<string> {
  const { text } = decodeTextFile(target.path, await files.read(target, READ_BYTES));
  return text.replace(/\r\n?/g, '\n').trim();
}

/** For a file that is found by its name. People have git ignore their own, but a link is no way to an ignored file. */
export async function locateOwn({ files, hidden }: Copy, path: string): Promise<Located> {
  const target = await files.inspect(path);
  await (target.resolved === path ? hidden.withIgnored() : hidden).check(target);
  return target;
}

/** A refusal's words. Any other error is thrown again. */
export function reasonOf(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  throw error;
}

/** The files under a folder whose paths match, in order. It follows links, and gives one more than the limit at most. */
export async function filesUnder(files: CopyFiles, root: string, pattern: RegExp): Promise<string[]> {
  const found: string[] = [];
  const visited = new Set<string>();
  async function visit(folder: string, depth: number): Promise<void> {
    const target = await files.inspect(folder);
    if (visited.has(requireInside(target)) || visited.add(requireInside(target)).size > MAX_FOLDERS) return;
    const entries = (await files.list(target)).filter(({ name }) => !name.startsWith('.'));
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = `${folder}/${entry.name}`;
      if (found.length > INSTRUCTION_LIMITS.files) return;
      if (!entry.isDirectory() && pattern.test(path)) found.push(path);
      else if (!entry.isFile() && depth < MAX_DEPTH) await visit(path, depth + 1).catch(reasonOf);
    }
  }
  if (files.mayHave(root)) await visit(root, 0).catch(reasonOf);
  return found;
}

export const TOO_MANY_FILES = `Only the first ${INSTRUCTION_LIMITS.files} files of its folder are read.`;
