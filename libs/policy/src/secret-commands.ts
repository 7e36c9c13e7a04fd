import { surelyMatches } from './shell/patterns.ts';
import { readCommandLine } from './shell/read-line.ts';
import type { ParseShell, SimpleCommand } from './shell/syntax.ts';

/**
 * A secret is a variable of the whole line, so every command in that must be one that it is for, or a `cd`.
 * A line that expands anything could hand it on, and gets none.
 */
export function getsSecret(patterns: readonly string[], text: string, parse: ParseShell): boolean {
  if (!patterns.length || /[$`]/.test(text)) return false;
  const { commands, opaque } = readCommandLine(text, parse);
  const isNamed = (command: SimpleCommand): boolean => patterns.some((pattern) => surelyMatches(pattern, command));
  return (
    !opaque.length && commands.some(isNamed) && commands.every((one) => isNamed(one) || surelyMatches('cd *', one))
  );
}
