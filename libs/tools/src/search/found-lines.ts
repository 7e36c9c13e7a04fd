import { truncateWithEllipsis } from '../words.ts';

const LINE_CHARS = 400;
/** So many bytes hold at least LINE_CHARS whole characters. */
const REACH_BYTES = 4 * (LINE_CHARS + 1);
const MOST_CHARS = 16 * 1024 * 1024;
/** What a line costs besides its text, so that many short ones cannot fill the heap. */
const OVERHEAD_CHARS = 40;
/** More than are ever kept. */
export const TOO_MANY_LINES = Math.floor(MOST_CHARS / OVERHEAD_CHARS) + 1;
const NEWLINE = 0x0a;

export interface Line {
  line: number;
  text: string;
  is_match: boolean;
}

/** A line as far as it has come. */
interface Arriving {
  path: string;
  line: number;
  /** Where its first match begins, in bytes. A line of context has none. */
  column: number | undefined;
  seenBytes: number;
  kept: Buffer[];
}

/** The text from a little before the match. `column` counts bytes. */
function excerpt(bytes: Buffer, column: number): string {
  const text = bytes.toString().replace(/\r$/, '');
  if (text.length <= LINE_CHARS) return text;
  const start = Math.max(bytes.toString('utf8', 0, column).length - LINE_CHARS / 4, 0);
  return (start ? '…' : '') + truncateWithEllipsis(text.slice(start).toWellFormed(), LINE_CHARS);
}

/** Reads ripgrep's output as it comes, and keeps of each line only what is around its first match, however long it is. */
export class FoundLines {
  readonly byFile = new Map<string, Line[]>();
  private readonly full = new AbortController();
  readonly enough = this.full.signal;
  private room = MOST_CHARS;
  private head: Buffer = Buffer.alloc(0);
  private arriving: Arriving | undefined;
  private last = { path: '', isWanted: false };

  constructor(private readonly wants: (path: string) => boolean) {}

  /** There was more than it keeps. */
  get overflowed(): boolean {
    return this.room < 0;
  }

  add(bytes: Buffer): void {
    for (let from = 0; from < bytes.length && !this.overflowed; ) {
      const end = bytes.indexOf(NEWLINE, from);
      this.addPiece(bytes.subarray(from, end < 0 ? undefined : end));
      if (end < 0) return;
      this.endLine();
      from = end + 1;
    }
  }

  private addPiece(piece: Buffer): void {
    const text = this.arriving ? piece : this.readHead(piece);
    if (!this.arriving || !text) return;
    const { column = 0, seenBytes, kept } = this.arriving;
    const from = Math.max(column - REACH_BYTES - seenBytes, 0);
    const to = column + REACH_BYTES - seenBytes;
    if (to > 0 && from < text.length) kept.push(text.subarray(from, to));
    this.arriving.seenBytes += text.length;
  }

  /** Once `path\0line:column:` or `path\0line-` is whole, it returns what follows. */
  private readHead(piece: Buffer): Buffer | undefined {
    const head = this.head.length ? Buffer.concat([this.head, piece]) : piece;
    const end = head.indexOf(0);
    const numbers = end < 0 ? null : /^\0(\d+)(?::(\d+):|-)/.exec(head.toString('latin1', end, end + 40));
    this.head = numbers ? head.subarray(0, 0) : head;
    if (!numbers) return undefined;
    const column = numbers[2] ? Number(numbers[2]) - 1 : undefined;
    this.arriving = { path: head.toString('utf8', 0, end), line: Number(numbers[1]), column, seenBytes: 0, kept: [] };
    return head.subarray(end + numbers[0].length);
  }

  private endLine(): void {
    const { arriving } = this;
    this.arriving = undefined;
    this.head = this.head.subarray(0, 0);
    if (!arriving) return;
    const { path, line, column, kept } = arriving;
    if (path !== this.last.path) this.last = { path, isWanted: this.wants(path) };
    if (!this.last.isWanted) return;
    const text = excerpt(Buffer.concat(kept), Math.min(column ?? 0, REACH_BYTES));
    const lines = this.byFile.get(path) ?? [];
    lines.push({ line, text, is_match: column !== undefined });
    this.byFile.set(path, lines);
    this.room -= path.length + text.length + OVERHEAD_CHARS;
    if (this.overflowed) this.full.abort();
  }
}
