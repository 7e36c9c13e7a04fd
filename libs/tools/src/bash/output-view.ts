import { stripVTControlCharacters } from 'node:util';

const HEAD_BYTES = 8 * 1024;
const TAIL_BYTES = 24 * 1024;
const NEWLINE = 0x0a;

/** Keeps the start and the end of any amount of output. The end gets more room, since errors come last. */
export class OutputView {
  private head: Buffer = Buffer.alloc(0);
  private tail: Buffer = Buffer.alloc(0);
  private totalBytes = 0;

  add(bytes: Buffer): void {
    this.totalBytes += bytes.length;
    const room = HEAD_BYTES - this.head.length;
    if (room > 0) this.head = Buffer.concat([this.head, bytes.subarray(0, room)]);
    this.tail = Buffer.concat([this.tail, bytes.subarray(room).subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
  }

  text(): string {
    const { head, tail, totalBytes } = this;
    if (head.length + tail.length === totalBytes) return readable(Buffer.concat([head, tail]));
    const start = head.subarray(0, head.lastIndexOf(NEWLINE) + 1 || undefined);
    const end = tail.subarray(tail.subarray(0, TAIL_BYTES / 2).indexOf(NEWLINE) + 1);
    const leftOut = totalBytes - start.length - end.length;
    return `${readable(start)}\n[${leftOut} bytes are left out. To see them, send the output to a file.]\n${readable(end)}`;
  }
}

const readable = (bytes: Buffer): string => stripVTControlCharacters(bytes.toString()).trimEnd();
