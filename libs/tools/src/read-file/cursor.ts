import { hash } from 'node:crypto';
import { Refusal } from '@muster/contracts';

/** `line` counts from 1, and `column` is how many UTF-16 units of it come before. */
export interface Position {
  line: number;
  column: number;
}

const digestOf = (content: string | Buffer): string => hash('sha256', content).slice(0, 8);

/** A place in a file that holds only while the file stays as it is. */
export const cursorAt = ({ line, column }: Position, content: string | Buffer): string =>
  `${line}:${column}:${digestOf(content)}`;

export function readCursor(cursor: string, path: string, content: Buffer): Position {
  const [, line, column, digest] = /^([1-9]\d{0,8}):(\d{1,9}):([0-9a-f]{8})$/.exec(cursor) ?? [];
  if (!digest) throw new Refusal('invalid_request', 'This is not a cursor that an earlier result gave.');
  if (digest === digestOf(content)) return { line: Number(line), column: Number(column) };
  throw new Refusal(
    'conflict',
    `${path} has changed since that cursor was given, so its parts would not fit together. Read it anew.`,
  );
}
