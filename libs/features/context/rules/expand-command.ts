import { type Instructions, LIMITS, Refusal } from '@muster/contracts';
import { withArguments, withOptionalFrontMatter, wordsIn } from '@muster/prompts';

/** A price such as $100 or $1.50 is none. A backslash before one keeps it as it is. */
const PLACEHOLDER = /(\\)?\$(?:ARGUMENTS\[(\d{1,2})\]|(\d)(?![.,]?\d)|(ARGUMENTS)|([A-Za-z_]\w*(?:-\w+)*))/g;
const SHELL_COMMAND = /(?<!\S)!`[^`\n]+`|^[ \t]*```!/m;
const NOT_RUN =
  '[Muster] The commands that are marked with ! above have not been run. Run those whose output you need.';

/** Claude Code has counted `$1` both from 1 and from 0. A text that has a `$0` is of the second kind. */
function filledIn(template: string, names: readonly string[], rest: string): string {
  const words = wordsIn(rest).map(({ text }) => text);
  const first = template.matchAll(PLACEHOLDER).some(([whole]) => whole === '$0') ? 0 : 1;
  const unplaced = new Set(words.keys());
  let room = LIMITS.turnTextChars;
  function wordsFor([whole, backslash, index, digit, all, name]: readonly (string | undefined)[]): string | undefined {
    if (name && !names.includes(name)) return undefined;
    if (backslash) return whole?.slice(1);
    if (all) {
      unplaced.clear();
      return rest;
    }
    const at = name ? names.indexOf(name) : index ? Number(index) : Number(digit) - first;
    unplaced.delete(at);
    return words[at] ?? (digit ? undefined : '');
  }
  const text = template.replace(PLACEHOLDER, (whole: string, ...groups: (string | undefined)[]) => {
    const value = wordsFor([whole, ...groups]) ?? whole;
    room -= value.length;
    if (room < 0)
      throw new Refusal('invalid_request', `text: expanded, it has over ${LIMITS.turnTextChars} characters.`);
    return value;
  });
  return withArguments(text, unplaced.size ? rest : '');
}

const importNote = ({ path, importedBy, text, problem }: Instructions): string =>
  problem
    ? `[Muster] ${path}, which ${importedBy} names, is left out. ${problem}`
    : text && `[Muster] This is ${path}, which ${importedBy} names.\n\n<file>\n${text}\n</file>`;

/** The message that a file of `.claude/commands` makes of a person's words. `imports` have passed the gate. */
export function expandCommand(markdown: string, rest: string, imports: readonly Instructions[]): string {
  const { body, list } = withOptionalFrontMatter(markdown);
  const names = list('arguments')?.flatMap((item) => item.split(/\s+/)) ?? [];
  const parts = [filledIn(body, names, rest), SHELL_COMMAND.test(body) && NOT_RUN, ...imports.map(importNote)];
  return parts.filter(Boolean).join('\n\n');
}
