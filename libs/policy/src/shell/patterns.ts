import { weakMemoize } from '@muster/contracts';
import { LRUCache } from 'lru-cache';
import { isCertain, type SimpleCommand, type Word } from './syntax.ts';
import { programOf } from './words.ts';

const BREAK = '\0';
const PIECE = /'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\s+|./gs;
const ON_PATH = /^\/(usr\/(local\/)?)?s?bin\/(?=[^/]+$)/;

/** The literal parts between its stars. Words are parted by BREAK, and quotes work as in a shell. */
function parse(pattern: string): string[] {
  const parts = [''];
  for (const piece of pattern.trim().match(PIECE) ?? []) {
    const literal = /^\s/.test(piece)
      ? BREAK
      : piece.length === 1
        ? piece
        : piece.startsWith('\\')
          ? piece.slice(1)
          : piece.slice(1, -1);
    if (piece === '*') parts.push('');
    else parts.push(parts.pop() + (piece.startsWith('"') ? literal.replace(/\\([$`"\\])/g, '$1') : literal));
  }
  return parts;
}

// Each command of a line meets every rule, so neither is taken apart more than once.
const parsed = new LRUCache<string, readonly string[]>({
  maxSize: 4_000_000,
  sizeCalculation: (_, pattern) => pattern.length + 100,
  memoMethod: parse,
});
const partsOf = (pattern: string): readonly string[] => parsed.memo(pattern);

/** Why a pattern could never match, if so. */
export function patternProblem(pattern: string): string | undefined {
  const bare = (pattern.match(PIECE) ?? []).filter((piece) => piece.length === 1).join('');
  if (/['"]/.test(bare)) return 'has a quote that is not closed';
  if (/^\w+\(/.test(pattern)) return 'must be the command alone, as in "curl *", with no tool around it';
  if (/[;&|<>]/.test(bare))
    return 'must be one command: each command of a line is judged by itself, and a redirection by its path';
  return /\w:\*$/.test(pattern) && !/\brun \S+$/.test(pattern)
    ? `must have a space before its star, as in "${pattern.slice(0, -2)} *"`
    : undefined;
}

function fits(parts: readonly string[], text: string): boolean {
  if (!text.startsWith(parts[0] ?? '')) return false;
  const [first = '', ...rest] = parts;
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

const joinWords = (words: readonly Word[]): string => words.map(({ text }) => text).join(BREAK);

/** `git *` takes in a bare `git`. */
const matches = (parts: readonly string[], text: string): boolean =>
  fits(parts, text) || (parts.length > 1 && parts.at(-1) === '' && fits(parts, text + BREAK));

const named = ([first, ...rest]: readonly Word[], name: (first: Word) => string): Word[] =>
  first ? [{ text: name(first), known: name(first).length }, ...rest] : [];

/** The command as it stands, with what is set for it. `./git` is not `git`. */
const sureTextsOf = weakMemoize(({ settings, words }: SimpleCommand): string[] => [
  ...new Set(
    [words, named(words, ({ text }) => text.replace(ON_PATH, ''))].map((form) => joinWords([...settings, ...form])),
  ),
]);

/** For an allow rule. */
export function surelyMatches(pattern: string, command: SimpleCommand): boolean {
  const parts = partsOf(pattern);
  return sureTextsOf(command).some((text) => matches(parts, text));
}

/** The command by its program's name, and without the options before a subcommand: `git -C a push` is `git push`. */
function formsOf({ settings, words }: SimpleCommand): Word[][] {
  const [program, ...args] = named(words, programOf);
  const undotted = words.map((word) =>
    word.text.startsWith('./') ? { text: word.text.slice(2), known: Math.max(word.known - 2, 0) } : word,
  );
  const forms = [[...settings, ...words], [...words], undotted, program ? [program, ...args] : []];
  for (let at = 1; program && at <= Math.min(args.length, 20); at++) {
    if (![args[at - 1], args[at - 2]].some((word) => word?.text.startsWith('-'))) break;
    forms.push([program, ...args.slice(at)]);
  }
  return forms;
}

/** What comes before the first variable or glob, if there is one. */
function knownStartOf(form: readonly Word[]): string[] {
  const at = form.findIndex((word) => !isCertain(word));
  const word = form[at];
  return word ? [joinWords([...form.slice(0, at), { text: word.text.slice(0, word.known), known: 0 }])] : [];
}

const possibleTextsOf = weakMemoize((command: SimpleCommand) => {
  const forms = formsOf(command);
  return { texts: [...new Set(forms.map(joinWords))], knownStarts: forms.flatMap(knownStartOf) };
});

/** For a rule that denies or asks. `maybe` means that it depends on a variable or a glob. */
export function mayMatch(pattern: string, command: SimpleCommand): 'yes' | 'maybe' | 'no' {
  const { texts, knownStarts } = possibleTextsOf(command);
  const parts = partsOf(pattern);
  if (texts.some((text) => matches(parts, text))) return 'yes';
  const [start = ''] = parts;
  const couldFit = (known: string): boolean =>
    `${start}${BREAK}`.startsWith(known) || (parts.length > 1 && known.startsWith(start));
  return knownStarts.some(couldFit) ? 'maybe' : 'no';
}

const quoted = ({ text }: Word): string =>
  /^[\w@%+=:,./~^-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** The pattern that matches this command and no other. It also shows the command to people. */
export const patternFor = ({ settings, words }: SimpleCommand): string => [...settings, ...words].map(quoted).join(' ');

/** How much a pattern pins down. One with no star says more than any with one. */
export const patternSpecificity = (pattern: string): number =>
  partsOf(pattern).join('').length + (partsOf(pattern).length === 1 ? 10_000 : 0);
