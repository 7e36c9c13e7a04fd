import type { ToolContext } from '@muster/tools';
import { countMatches, FoundLines, LINE_FORMAT, ripgrep, type Scope, scopeOf } from '@muster/tools';
import { resolvedPath } from '@muster/workspace';
import { KNOWLEDGE_LIMITS, type LikelyCode } from '../contract/values.ts';
import { currentDigest, isWorthSearching } from './code-files.ts';

// Finds code without the index: for files that it does not have yet, and those too large for it.

const MOST_FILES = 30;
/** So many are weighed again by their sizes. */
const WEIGHED_FILES = 300;
const COUNTED_LINES = 20;
const USUAL_BYTES = 4000;
const LINES_AROUND = 6;
const OPTIONS = ['--ignore-case', `--max-filesize=${KNOWLEDGE_LIMITS.searchedFileBytes}`];

interface Word {
  pattern: string;
  /** How many lines of each file have it. */
  lines: Map<string, number>;
  inName: RegExp;
}

async function look(context: ToolContext, scope: Scope, pattern: string): Promise<Word> {
  const lines = new Map<string, number>();
  await countMatches(context.shell, scope, [...OPTIONS, `--regexp=${pattern}`], COUNTED_LINES, (path, count) => {
    if (isWorthSearching(path)) lines.set(path, count);
  });
  return { pattern, lines, inName: new RegExp(pattern, 'i') };
}

/** A rare word counts most. It counts up to twice as much where it is dense, and again in the file's name. */
function scoreOf(words: readonly Word[], path: string, bytes: number): number {
  return words.reduce((score, { lines, inName }) => {
    const count = lines.get(path) ?? 0;
    const density = count / (count + 0.25 + (0.75 * bytes) / USUAL_BYTES);
    const weight = Math.log(1 + 100_000 / (lines.size + 1));
    return score + weight * (Math.min(count, 1) + density + Number(inName.test(path)) / 2);
  }, 0);
}

function best(paths: Iterable<string>, score: (path: string) => number): string[] {
  return Array.from(paths, (path) => ({ path, score: score(path) }))
    .sort((a, b) => b.score - a.score)
    .map(({ path }) => path);
}

/** For each file, the lines around the first place that has this word. */
async function passagesOf(context: ToolContext, { pattern }: Word, paths: readonly string[]): Promise<FoundLines> {
  const found = new FoundLines(() => true);
  const search = [...OPTIONS, '--max-count=1', `--context=${LINES_AROUND}`, `--regexp=${pattern}`];
  await ripgrep(context.shell, [...LINE_FORMAT, ...search, '--', ...paths.map((path) => `./${path}`)], found);
  return found;
}

/** The files that have most of the patterns, and the rarest, best first. `folder` is where `path` leads. */
export async function likelyCode(
  context: ToolContext,
  { path, patterns }: { path: string; patterns: readonly string[] },
): Promise<{ folder: string; files: LikelyCode[] }> {
  const scope = await scopeOf(context, { path });
  const words = await Promise.all(patterns.map((pattern) => look(context, scope, pattern)));
  words.sort((a, b) => a.lines.size - b.lines.size);
  const sizes = new Map<string, number>();
  const all = new Set(words.flatMap(({ lines }) => [...lines.keys()]));
  for (const name of best(all, (one) => scoreOf(words, one, USUAL_BYTES))) {
    if (sizes.size === WEIGHED_FILES) break;
    if (!(await context.hidden.find(name))) sizes.set(name, (await context.files.stat(resolvedPath(name)))?.size ?? 0);
  }
  const names = best(sizes.keys(), (one) => scoreOf(words, one, sizes.get(one) ?? 0)).slice(0, MOST_FILES);
  const byRarest = Map.groupBy(names, (name) => words.find(({ lines }) => lines.has(name)));
  const found = await Promise.all(Array.from(byRarest, ([word, paths]) => word && passagesOf(context, word, paths)));

  const files: LikelyCode[] = [];
  for (const name of names) {
    const lines = found.flatMap((one) => one?.byFile.get(`./${name}`) ?? []);
    const fromLine = lines[0]?.line;
    if (!fromLine) continue;
    const passage = { fromLine, toLine: fromLine + lines.length - 1, text: lines.map(({ text }) => text).join('\n') };
    files.push({ name, digest: await currentDigest(context, name), ...passage });
  }
  return { folder: scope.from, files };
}
