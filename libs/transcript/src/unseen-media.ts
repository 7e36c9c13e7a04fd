import type { DraftOf } from '@muster/api';
import type { MessageRow } from './rows.ts';

/** Follows messages with media until the model has answered them, since a fallback or a retry may be shown other files. */
export class UnseenMedia {
  private waiting: MessageRow[] = [];
  private asked: MessageRow[] = [];

  add(row: MessageRow): void {
    if (row.isRetry) return;
    if (!row.isSteer) this.waiting = [];
    if (row.attachments?.some(({ media }) => media)) this.waiting.push(row);
  }

  /** What a request leaves out, by the key of each message that waits for its answer. */
  leftOutOf({ media = [] }: DraftOf<'model.started'>): [key: string, paths: string[]][] {
    this.asked = [...this.waiting];
    return this.asked.map(({ key, attachments = [] }) => [
      key,
      attachments.flatMap((file) => (file.media && !media.includes(file.path) ? file.path : [])),
    ]);
  }

  answered(): void {
    this.waiting = this.waiting.filter((row) => !this.asked.includes(row));
  }
}
