import { readTextFile } from '../files/text-file.ts';
import { failure, handler, ok, plural } from '../handler.ts';
import { DEFAULT_LINES, readFileSpec } from './spec.ts';

const MAX_CHARS = 50_000;

export const readFile = handler(readFileSpec, async ({ path, offset, limit = DEFAULT_LINES }, { files }) => {
  const { text, encoding } = await readTextFile(files, await files.inspect(path));
  if (!text) return ok(`[${path} is empty.]`);
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  const first = offset || 1;
  if (first > lines.length)
    return failure(`${path} has ${plural(lines.length, 'line')}, so offset ${first} is past its end.`);

  const shown: string[] = [];
  const notes: string[] = [];
  let room = MAX_CHARS;
  for (const line of lines.slice(first - 1, first - 1 + limit)) {
    const number = first + shown.length;
    if (line.length > room && shown.length) break;
    if (line.length > room)
      notes.push(`[Line ${number} has ${line.length} characters and is cut. Use bash for the rest.]`);
    shown.push(`${number === first || number % 10 === 0 ? number : ''}|${line.slice(0, room).toWellFormed()}`);
    room -= line.length + 2;
  }

  const last = first + shown.length - 1;
  if (last < lines.length) notes.push(`[Lines ${first}-${last} of ${lines.length}. Go on with offset ${last + 1}.]`);
  if (encoding === 'latin1')
    notes.push('[This file is not UTF-8. It is shown as Latin-1, which may not be its encoding.]');
  return ok([...shown, ...notes].join('\n'));
});
