import { Readable } from 'node:stream';
import { Refusal } from '@muster/contracts';
import { isBinaryFormat } from '@muster/policy';
import type { Exit } from '@muster/sandbox';
import { type CopyFiles, isText, resolvedPath, stampOf, TimeSlicer } from '@muster/workspace';
import { LRUCache } from 'lru-cache';
import { SAVED_BYTES } from '../large-results.ts';
import type { Shell } from '../shell.ts';
import { runOnFile } from '../threads/pool.ts';
import type { Utf8Text } from './as-utf8.ts';
import { FoundLines, type Line } from './found-lines.ts';
import { countMatches, ripgrep } from './ripgrep.ts';
import type { Scope } from './scope.ts';

// By itself ripgrep reads only UTF-8, and UTF-16 with its mark. Other files are decoded as read_file does, and searched again.

const NUL = String.raw`\x00`;
const MORE = String.raw`[\x80-\xbf]`;
const NO_MORE = String.raw`(?:[^\x80-\xbf]|$)`;
/** A byte that UTF-8 lacks, a sequence that ends too soon, or one that goes on too long. */
const NOT_UTF8 = [
  String.raw`[\xc0\xc1\xf5-\xff]`,
  String.raw`(?:[\xc2-\xf4]|[\xe0-\xf4]${MORE}|[\xf0-\xf4]${MORE}{2})${NO_MORE}`,
  String.raw`(?:^|[\x00-\x7f]|[\xc2-\xdf]${MORE}|[\xe0-\xef]${MORE}{2}|[\xf0-\xf4]${MORE}{3})${MORE}`,
];
const HEAD_BYTES = 8192;

/** By a file's stamp, since a guess takes milliseconds. False is for a binary file. */
const encodings = new LRUCache<string, string | false>({ max: 20_000 });

/**
 * The files in which ripgrep may miss a match. Where a pattern can match only ASCII, it misses none in an encoding that
 * has ASCII as it is, so only files with a NUL count.
 */
export async function findUnreadable(
  shell: Shell,
  scope: Scope,
  isAsciiOnly: boolean,
  enough: AbortSignal,
): Promise<string[]> {
  const pattern = `(?-u)${[NUL, ...(isAsciiOnly ? [] : NOT_UTF8)].join('|')}`;
  const found: string[] = [];
  const visit = (path: string): void => {
    if (!isBinaryFormat(path)) found.push(path);
  };
  await countMatches(shell, scope, ['--text', `--regexp=${pattern}`], 1, visit, enough);
  return found;
}

async function beginsAsText(files: CopyFiles, path: string): Promise<boolean> {
  await using handle = (await files.open(resolvedPath(path))).handle;
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(HEAD_BYTES));
  return isText(buffer.subarray(0, bytesRead));
}

async function readAsUtf8(files: CopyFiles, path: string, named: string | undefined): Promise<Utf8Text | undefined> {
  const stats = await files.stat(resolvedPath(path));
  if (!stats) return undefined;
  const key = `${named} ${stats.dev} ${stampOf(stats)}`;
  const known = encodings.get(key);
  if (known === false) return undefined;
  const text =
    known || named || (await beginsAsText(files, path))
      ? await runOnFile(files, resolvedPath(path), SAVED_BYTES, 'asUtf8', { encoding: known ?? named })
      : undefined;
  encodings.set(key, text?.encoding ?? false);
  return text;
}

/** A file that has gone, is too large or is not in the named encoding keeps what ripgrep has found in it. */
function unlessRefused(error: unknown): undefined {
  if (error instanceof Refusal) return undefined;
  throw error;
}

/** Where one file ends and the next begins, ripgrep takes each as the other's context. */
function nearMatches(lines: readonly Line[], context: number): Line[] {
  const isNear = ({ line }: Line, at: number): boolean =>
    lines
      .slice(Math.max(at - context, 0), at + context + 1)
      .some((other) => other.is_match && Math.abs(other.line - line) <= context);
  return lines.filter(isNear);
}

/** Streams the files' texts through one ripgrep. Each that could be decoded is in the result, with lines or without. */
export async function searchDecoded(
  shell: Shell,
  { files }: Scope,
  paths: readonly string[],
  { options, encoding, context }: { options: readonly string[]; encoding: string | undefined; context: number },
): Promise<{ byFile: Map<string, Line[]>; exit?: Exit; overflowed?: boolean }> {
  const sent: { path: string; lineCount: number }[] = [];
  async function* texts(): AsyncGenerator<Uint8Array> {
    const slicer = new TimeSlicer();
    for (const path of paths) {
      const text = await readAsUtf8(files, path, encoding).catch(unlessRefused);
      if (text) sent.push({ path, lineCount: text.lineCount });
      if (text) yield text.bytes;
      if (slicer.isDue) await slicer.pause();
    }
  }
  const byFile = new Map<string, Line[]>();
  const rest = texts();
  const first = await rest.next();
  if (first.done) return { byFile };
  const input = Readable.from(rest, { objectMode: false });
  input.unshift(first.value);
  const found = new FoundLines(() => true);
  const exit = await ripgrep(shell, [...options, '--text', '--encoding=none', '-'], found, input);
  input.destroy();

  const lines = [...found.byFile.values()].flat().reverse();
  let before = 0;
  for (const { path, lineCount } of sent) {
    const own: Line[] = [];
    for (let next = lines.at(-1); next && next.line <= before + lineCount; next = lines.at(-1)) {
      own.push({ ...next, line: next.line - before });
      lines.pop();
    }
    byFile.set(path, nearMatches(own, context));
    before += lineCount;
  }
  return { byFile, exit, overflowed: found.overflowed };
}
