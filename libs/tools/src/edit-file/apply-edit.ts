import type { Edit } from './spec.ts';

const LISTED_LINES = 10;
const MAX_RESULT_CHARS = 32 * 1024 * 1024;

export type Edited = { text: string; replacements: number } | { problem: string };

const linesIn = (text: string): number => text.split('\n').length - 1;

/** The lines on which the text was found, from the pieces between its matches. */
function matchLines(pieces: string[], found: string): string {
  let line = 1 - linesIn(found);
  const lines = pieces.slice(0, Math.min(pieces.length - 1, LISTED_LINES)).map((piece) => {
    line += linesIn(found) + linesIn(piece);
    return line;
  });
  return lines.join(', ') + (pieces.length - 1 > LISTED_LINES ? ', …' : '');
}

function hintForMiss(text: string, oldText: string): string {
  const firstLine = oldText.trim().split('\n', 1)[0]?.trim();
  const at = firstLine ? text.indexOf(firstLine) : -1;
  if (at < 0) return 'Read the file again and quote it exactly.';
  return `Its first line is at line ${linesIn(text.slice(0, at)) + 1}; compare the rest, and the whitespace.`;
}

export function applyEdit(text: string, edit: Edit): Edited {
  // Models write LF. A file with CRLF throughout takes that and stays as it is; a mixed one is matched exactly.
  const allCrlf = text.includes('\r\n') && !/(?<!\r)\n/.test(text);
  const asInFile = (part: string): string => (allCrlf ? part.replace(/\r?\n/g, '\r\n') : part);
  const [oldText, newText] = [asInFile(edit.old_text), asInFile(edit.new_text)];

  const pieces = text.split(oldText);
  const replacements = pieces.length - 1;
  if (replacements === 0) return { problem: `old_text was not found. ${hintForMiss(text, oldText)}` };
  if (!edit.replace_all && text.indexOf(oldText) !== text.lastIndexOf(oldText)) {
    return {
      problem: `old_text matches more than once (lines ${matchLines(pieces, oldText)}). Quote more, or set replace_all.`,
    };
  }
  if (text.length + replacements * (newText.length - oldText.length) > MAX_RESULT_CHARS) {
    return { problem: `The file would grow past ${MAX_RESULT_CHARS} characters.` };
  }
  return { text: pieces.join(newText), replacements };
}
