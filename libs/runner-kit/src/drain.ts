import { setTimeout as sleep } from 'node:timers/promises';
import type { RunnerState } from '@muster/contracts';
import type { Calls } from './calls/calls.ts';

/** From an inspection to its call, a worker commits once. */
const TO_FOLLOW_MS = 3000;
const POLL_MS = 50;

/** A stopping runner admits no new call, and stays until those that it has are answered. Else their outcome would be unknown. */
export class Drain {
  status: RunnerState['status'] = 'serving';
  /** It has been recorded as dead, so nobody will ask for a result. */
  isDead = false;
  private inspectedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly calls: Calls) {}

  private get isDraining(): boolean {
    return this.status !== 'serving';
  }

  /** Every call that is not safe to repeat begins with an inspection. Null has the caller ask again, in the end another runner. */
  async admit<Result>(inspect: () => Promise<Result | null>): Promise<Result | null> {
    if (this.isDraining) return sleep(4 * POLL_MS, null);
    const result = await inspect();
    this.inspectedAt = performance.now();
    return this.isDraining ? null : result;
  }

  async wait(graceMs: number, canAnswer: () => boolean): Promise<void> {
    this.status = 'draining';
    const isBusy = (): boolean =>
      this.calls.isAwaited(Date.now()) || performance.now() < this.inspectedAt + TO_FOLLOW_MS;
    for (const end = performance.now() + graceMs; performance.now() < end && !this.isDead && canAnswer() && isBusy(); )
      await sleep(POLL_MS);
  }
}
