import { createStore, del, delMany, get, keys, set, type UseStore } from 'idb-keyval';

// The contents of drafts' files, which are too large for localStorage. Where a browser refuses to store them, they last
// as long as the page.

const inMemory = new Map<string, Blob>();
let opened: UseStore | undefined;

async function stored<Result>(work: (store: UseStore) => Promise<Result>): Promise<Result | undefined> {
  try {
    opened ??= createStore('muster-drafts', 'files');
    return await work(opened);
  } catch {
    return undefined;
  }
}

export function keepBytes(key: string, file: Blob): void {
  inMemory.set(key, file);
  void stored((store) => set(key, file, store));
}

export const bytesOf = async (key: string): Promise<Blob | undefined> =>
  inMemory.get(key) ?? stored((store) => get<Blob>(key, store));

export function dropBytes(key: string): void {
  inMemory.delete(key);
  void stored((store) => del(key, store));
}

/** A file's key begins with the id of its user. */
export const dropBytesOf = (userId: string): Promise<void> =>
  stored(async (store) =>
    delMany(
      (await keys<string>(store)).filter((key) => key.startsWith(userId)),
      store,
    ),
  );
