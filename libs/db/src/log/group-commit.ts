import { setImmediate } from 'node:timers/promises';
import type { AppendResult } from '@muster/contracts';
import { type Db, isDatabaseAway } from '../database.ts';
import { appendAll, type SessionAppend } from './append.ts';

const MAX_SESSIONS = 100;

interface Waiting {
  append: SessionAppend;
  outcome: PromiseWithResolvers<AppendResult>;
}

/** Appends of one turn of the event loop go out together, as do those that arrive while a statement is under way. */
export class GroupCommit {
  private waiting: Waiting[] = [];
  private writing = false;

  constructor(private readonly db: Db) {}

  append(append: SessionAppend): Promise<AppendResult> {
    const outcome = Promise.withResolvers<AppendResult>();
    this.waiting.push({ append, outcome });
    if (!this.writing) void this.writeAll();
    return outcome.promise;
  }

  private async writeAll(): Promise<void> {
    this.writing = true;
    while (this.waiting.length) {
      await setImmediate();
      await this.write(this.nextGroup());
    }
    this.writing = false;
  }

  /** The answer names sessions, so two claims of one session cannot share a statement. */
  private nextGroup(): Waiting[] {
    const group = new Map<string, Waiting>();
    this.waiting = this.waiting.filter((entry) => {
      if (group.size === MAX_SESSIONS || group.has(entry.append.sessionId)) return true;
      group.set(entry.append.sessionId, entry);
      return false;
    });
    return [...group.values()];
  }

  private async write(group: Waiting[]): Promise<void> {
    try {
      const results = await appendAll(
        this.db,
        group.map((entry) => entry.append),
      );
      for (const { append, outcome } of group) outcome.resolve(results.get(append.sessionId) ?? 'conflict');
    } catch (error) {
      // What Postgres refuses for one session must not fail the others.
      if (group.length > 1 && !isDatabaseAway(error)) for (const entry of group) await this.write([entry]);
      else for (const { outcome } of group) outcome.reject(error);
    }
  }
}
