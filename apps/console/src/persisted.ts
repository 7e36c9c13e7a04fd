import type { z } from 'zod';
import { useMe } from './api/me.ts';
import { Store, useStore } from './store.ts';

const stores = new Map<string, Store<unknown>>();

/** A browser may refuse its storage, or have it full. The value then lasts as long as the page. */
export function ignoringErrors<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** A value that this browser keeps. The schema must give a default for whatever it cannot read. */
export function persistedStore<Value>(key: string, schema: z.ZodType<Value>): Store<Value> {
  const known = stores.get(key) as Store<Value> | undefined;
  if (known) return known;
  const read = (): Value => schema.parse(ignoringErrors(() => JSON.parse(localStorage.getItem(key) ?? '')));
  const store = new Store(read());
  // Every session has a draft, so only what differs from the default takes room.
  const usual = JSON.stringify(schema.parse(undefined));
  let isFromElsewhere = false;
  store.subscribe(() => {
    if (isFromElsewhere) return;
    ignoringErrors(() =>
      JSON.stringify(store.get()) === usual
        ? localStorage.removeItem(key)
        : localStorage.setItem(key, JSON.stringify(store.get())),
    );
  });
  // A draft that one tab has sent must not wait in another to be sent again.
  addEventListener('storage', (event) => {
    if (event.key !== key) return;
    isFromElsewhere = true;
    store.set(read());
    isFromElsewhere = false;
  });
  stores.set(key, store as Store<unknown>);
  return store;
}

export const usePersistedStore = <Value>(name: string, schema: z.ZodType<Value>): Store<Value> =>
  persistedStore(`${useMe().id} ${name}`, schema);

/** Like useState, kept for whoever is signed in. */
export function usePersisted<Value>(name: string, schema: z.ZodType<Value>): [Value, (value: Value) => void] {
  const store = usePersistedStore(name, schema);
  return [useStore(store), store.set];
}

export function clearPersisted(userId: string): void {
  for (const key of [...stores.keys(), ...(ignoringErrors(() => Object.keys(localStorage)) ?? [])]) {
    if (!key.startsWith(userId)) continue;
    stores.delete(key);
    ignoringErrors(() => localStorage.removeItem(key));
  }
}
