import { setTimeout as sleep } from 'node:timers/promises';
import { type Claim, type Db, freeSlot, takeSlot } from '@muster/store';
import { persist } from './persist.ts';

const POLL_MS = 50;

/** This worker's sessions that wait for room at a provider. Only the first in each line asks Postgres. */
export class SlotQueue {
  private readonly lines = new Map<string, Promise<unknown>>();

  constructor(private readonly db: Db) {}

  async take(claim: Claim, providerId: string, count: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const taken = Promise.resolve(this.lines.get(providerId)).then(() => this.poll(claim, providerId, count, signal));
    this.lines.set(
      providerId,
      taken.catch(() => {}),
    );
    const { promise: aborted, reject } = Promise.withResolvers<never>();
    const onAbort = (): void => reject(signal.reason);
    signal.addEventListener('abort', onAbort);
    await Promise.race([taken, aborted]).finally(() => signal.removeEventListener('abort', onAbort));
  }

  /** If this fails, the slot is freed when the session is next claimed. */
  free(claim: Claim): Promise<void> {
    return persist(AbortSignal.timeout(60_000), () => freeSlot(this.db, claim));
  }

  private async poll(claim: Claim, providerId: string, count: number, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      if (await persist(signal, () => takeSlot(this.db, claim, providerId, count))) {
        if (!signal.aborted) return;
        await this.free(claim);
      }
      await sleep(POLL_MS);
    }
    throw signal.reason;
  }
}
