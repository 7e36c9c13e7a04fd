import type { Page } from '@muster/api';

type FetchPage<Item> = (cursor: string | undefined) => Promise<Page<Item>>;

/** A list's items, with one page held at a time. */
export async function* everyItem<Item>(fetchPage: FetchPage<Item>): AsyncGenerator<Item> {
  let cursor: string | undefined;
  do {
    const page = await fetchPage(cursor);
    yield* page.items;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

/** Every item of a list. */
export async function allPages<Item>(fetchPage: FetchPage<Item>): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of everyItem(fetchPage)) items.push(item);
  return items;
}
