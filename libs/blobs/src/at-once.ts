import { Readable } from 'node:stream';

const REQUESTS_AT_ONCE = 16;

/** Works on several items at a time. After a failure it begins no more, and throws once those under way have ended. */
export async function forEachAtOnce<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const underWay = new Set<Promise<unknown>>();
  const one = async (item: Item): Promise<void> => {
    const working = work(item);
    underWay.add(working);
    await working.finally(() => underWay.delete(working));
  };
  await Readable.from(items)
    .forEach(one, { concurrency: REQUESTS_AT_ONCE })
    .finally(() => Promise.allSettled(underWay));
}
