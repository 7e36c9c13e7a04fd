import fs from 'node:fs';
import { SAVED_BYTES } from '../large-results.ts';

export type LogFile = { fd: number; ref: string; close(): void };

/** All of a command's output, in the order in which it came. It reaches the disk only once someone may need it. */
export class OutputLog {
  isComplete = true;
  private size = 0;
  private held: Buffer[] = [];
  private file: LogFile | undefined;

  constructor(
    private readonly create: () => LogFile,
    private readonly heldBytes: number,
  ) {}

  get ref(): string | null {
    return this.file?.ref ?? null;
  }

  add(bytes: Buffer): void {
    this.size += bytes.length;
    this.isComplete &&= this.size <= SAVED_BYTES;
    if (!this.isComplete) return;
    this.held.push(bytes);
    if (this.size <= this.heldBytes) return;
    try {
      this.file ??= this.create();
      // Unlike one plain write, this does not return when only a part has found room.
      fs.writeFileSync(this.file.fd, Buffer.concat(this.held.splice(0)));
    } catch {
      // A full disk costs the log, and not the command.
      this.isComplete = false;
    }
  }

  close(): void {
    this.file?.close();
  }
}
