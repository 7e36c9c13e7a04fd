import { setImmediate } from 'node:timers/promises';
import { weakMemoize } from '@muster/contracts';
import { type Db, isDatabaseAway } from './database.ts';

const MOST_ITEMS = 100;

interface Batching<Item, Result> {
  /** One statement for all the items. It gives their results in the same order. */
  run(db: Db, items: readonly Item[]): Promise<readonly Result[]>;
  /** Items with the same key never share a statement. */
  keyOf?(item: Item): string;
  /** After so long, the next statement no longer waits for the one under way. */
  patienceMs?: number;
}

interface Waiting<Item, Result> {
  item: Item;
  outcome: PromiseWithResolvers<Result>;
}

/** What is asked in one turn of the event loop goes out together, as does what is asked while a statement is under way. */
export class Batches<Item, Result> {
  private waiting: Waiting<Item, Result>[] = [];
  private isRunning = false;

  constructor(
    private readonly db: Db,
    private readonly batching: Batching<Item, Result>,
  ) {}

  add(item: Item): Promise<Result> {
    const outcome = Promise.withResolvers<Result>();
    this.waiting.push({ item, outcome });
    if (!this.isRunning) void this.runAll();
    return outcome.promise;
  }

  private async runAll(): Promise<void> {
    const { patienceMs } = this.batching;
    this.isRunning = true;
    while (this.waiting.length) {
      await setImmediate();
      const { promise, resolve } = Promise.withResolvers<void>();
      const timer = patienceMs === undefined ? undefined : setTimeout(resolve, patienceMs);
      void this.run(this.nextBatch()).then(resolve);
      await promise;
      clearTimeout(timer);
    }
    this.isRunning = false;
  }

  private nextBatch(): Waiting<Item, Result>[] {
    const batch = new Map<unknown, Waiting<Item, Result>>();
    this.waiting = this.waiting.filter((entry) => {
      const key = this.batching.keyOf?.(entry.item) ?? entry;
      if (batch.size === MOST_ITEMS || batch.has(key)) return true;
      batch.set(key, entry);
      return false;
    });
    return [...batch.values()];
  }

  private async run(batch: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await this.batching.run(
        this.db,
        batch.map(({ item }) => item),
      );
      for (const [at, result] of results.entries()) batch[at]?.outcome.resolve(result);
    } catch (error) {
      // What Postgres refuses for one item must not fail the others.
      if (batch.length > 1 && !isDatabaseAway(error)) for (const entry of batch) await this.run([entry]);
      else for (const { outcome } of batch) outcome.reject(error);
    }
  }
}

/** A query that all its callers on one pool share statements for. One bad connection holds up only its own batch. */
export function batched<Item, Result>(batching: Batching<Item, Result>): (db: Db, item: Item) => Promise<Result> {
  const batchesOf = weakMemoize((db: Db) => new Batches(db, { patienceMs: 250, ...batching }));
  return (db, item) => batchesOf(db).add(item);
}
