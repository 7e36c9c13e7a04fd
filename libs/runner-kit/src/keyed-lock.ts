import pLimit, { type LimitFunction } from 'p-limit';

/** Work under one key runs one at a time. A key that nobody uses takes no memory. */
export class KeyedLock {
  private readonly locks = new Map<string, { oneAtATime: LimitFunction; users: number }>();

  async run<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const lock = this.locks.get(key) ?? { oneAtATime: pLimit(1), users: 0 };
    this.locks.set(key, lock);
    lock.users++;
    try {
      return await lock.oneAtATime(work);
    } finally {
      if (--lock.users === 0) this.locks.delete(key);
    }
  }
}
