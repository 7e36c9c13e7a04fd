import { type ToolOutput, toolOutput } from '@muster/contracts';
import { checkEncoding } from '@muster/workspace';
import type { z } from 'zod';
import { handler, ok, type ToolContext } from '../handler.ts';
import { RECORD_BREAK } from '../large-results.ts';
import { asMeant } from '../search/as-meant.ts';
import { FoundLines, type Line, TOO_MANY_LINES } from '../search/found-lines.ts';
import { findUnreadable, searchDecoded } from '../search/other-encodings.ts';
import { LINE_FORMAT, ripgrep } from '../search/ripgrep.ts';
import { scopeOf, visibleIn } from '../search/scope.ts';
import grepSpec from './spec.ts';

function asText(lines: readonly (Line & { path: string })[], hasContext: boolean): string {
  const pieces = lines.map(({ path, line, text, is_match }, index) => {
    const before = lines[index - 1];
    const mark = is_match ? ':' : '-';
    const isNewRecord = hasContext && (before?.path !== path || before.line !== line - 1);
    return `${before ? (isNewRecord ? RECORD_BREAK : '\n') : ''}${path}${mark}${line}${mark}${text}`;
  });
  return pieces.join('');
}

/** When in doubt, it says no. */
const matchesOnlyAscii = (pattern: string, literal: boolean | undefined): boolean =>
  !/\P{ASCII}/u.test(pattern) && (literal || !/\.|\\[^b]|\^/.test(pattern.replace(/^\^|\\\W/g, '')));

async function search(
  args: z.infer<typeof grepSpec.arguments>,
  context: ToolContext,
  mayRemember = true,
): Promise<ToolOutput> {
  const { shell } = context;
  const { pattern, encoding, context: around = 0 } = args;
  if (encoding) checkEncoding(encoding);
  const scope = await scopeOf(context, asMeant(args), mayRemember);
  const options = [
    ...LINE_FORMAT,
    // ripgrep holds all of a file's matches in memory before it prints the first.
    `--max-count=${TOO_MANY_LINES}`,
    ...(args.ignore_case ? ['--ignore-case'] : []),
    ...(args.literal ? ['--fixed-strings'] : []),
    ...[`--context=${around}`, `--regexp=${pattern}`],
  ];
  const pathOf = (printed: string): string => printed.slice(scope.root.length + 1);
  const found = new FoundLines((printed) => printed.startsWith(`${scope.root}/`) && scope.has(pathOf(printed)));
  const [exit, unreadable] = await Promise.all([
    ripgrep(shell, [...options, ...scope.args], found),
    findUnreadable(shell, scope, matchesOnlyAscii(pattern, args.literal), found.enough),
  ]);
  if (exit.kind === 'stopped') return toolOutput('cancelled', exit.why ?? 'Cancelled.');
  // What has been hidden since the listing must not crowd out the rest.
  if (scope.isRemembered && (found.overflowed || exit.kind === 'timed-out')) return search(args, context, false);

  const byFile = new Map(Array.from(found.byFile, ([printed, lines]) => [pathOf(printed), lines]));
  const garbled = [...byFile.keys()].filter((path) => byFile.get(path)?.some(({ text }) => text.includes('\ufffd')));
  const undecoded = await visibleIn(scope, new Set([...unreadable, ...garbled]));
  const decoded = await searchDecoded(shell, scope, undecoded, { options, encoding, context: around });
  if (decoded.exit?.kind === 'stopped') return toolOutput('cancelled', decoded.exit.why ?? 'Cancelled.');
  for (const [path, lines] of decoded.byFile) byFile.set(path, lines);

  const matches = (await visibleIn(scope, byFile.keys())).flatMap(
    (path) => byFile.get(path)?.map((line) => ({ path: scope.shownRoot + path, ...line })) ?? [],
  );
  const overflowed = found.overflowed || Boolean(decoded.overflowed);
  const truncated = overflowed || exit.kind === 'timed-out' || decoded.exit?.kind === 'timed-out';
  const note = truncated
    ? `\n[The search was cut short at ${overflowed ? '16 MiB' : 'a minute'}. Narrow it by path or pattern.]`
    : '';
  const count = matches.filter(({ is_match }) => is_match).length;
  return ok((asText(matches, around > 0) || 'Nothing matches.') + note, { matches, count, truncated });
}

export default handler(grepSpec, search);
