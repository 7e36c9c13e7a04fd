import type { AppendResult } from '@muster/contracts';
import { Batches } from '../batched.ts';
import type { Db } from '../database.ts';
import { appendAll, type SessionAppend } from './append.ts';

/** One statement carries the appends of all the sessions that are ready. */
export class GroupCommit {
  private readonly batches: Batches<SessionAppend, AppendResult>;

  constructor(db: Db) {
    // The answer names sessions, so two claims of one session cannot share a statement.
    this.batches = new Batches(db, { run: appendAll, keyOf: ({ sessionId }) => sessionId });
  }

  append(append: SessionAppend): Promise<AppendResult> {
    return this.batches.add(append);
  }
}
