import { ApiError, isTransient } from '@muster/client';
import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { noteConnection, reconnects } from './connection.ts';
import { CreateOnceClient } from './create-once.ts';

export const client = new CreateOnceClient(location.origin);

export const ME = ['me'];
/** The first part of the key of whatever a change on the server may outdate. */
export const SERVER_DATA = 'fresh';

export const hasStatus = (error: unknown, status: number): boolean =>
  error instanceof ApiError && error.problem.status === status;
export const hasCode = (error: unknown, code: string): boolean =>
  error instanceof ApiError && error.problem.code === code;

/** Any request can be the one that finds the sign-in gone. */
export function handleSignOut(error: unknown): void {
  if (hasStatus(error, 401) && cache.getQueryData(ME)) void cache.invalidateQueries({ queryKey: ME });
}

export const cache: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: handleSignOut }),
  mutationCache: new MutationCache({ onError: handleSignOut }),
  defaultOptions: {
    // The server may well be on this machine, or on a network with no way out.
    queries: {
      networkMode: 'always',
      staleTime: 5000,
      retry: (failures, error) => failures < 1 && isTransient(error),
      retryDelay: 500,
    },
    mutations: { networkMode: 'always' },
  },
});

/** Asks again for what is on the screen from these routes, or from all. */
export async function refresh(...routes: { path: string }[]): Promise<void> {
  const keys = routes.length ? routes.map(({ path }) => [SERVER_DATA, path]) : [[SERVER_DATA], ME];
  await Promise.all(keys.map((queryKey) => cache.invalidateQueries({ queryKey })));
}

/** For changes that can come faster than their answers: a request that is under way ends first, and one more follows it. */
export function refreshInTurn(...routes: { path: string }[]): void {
  for (const { path } of routes) {
    const filter = { queryKey: [SERVER_DATA, path] };
    const refetch = (): Promise<void> => cache.invalidateQueries(filter, { cancelRefetch: false });
    void (cache.isFetching(filter) ? refetch().then(refetch) : refetch());
  }
}

// A stream can outlive a short loss of the network, which requests do not.
addEventListener('offline', () => noteConnection(false));
addEventListener('online', () => noteConnection(true));
reconnects.subscribe(() => void cache.invalidateQueries({ predicate: ({ state }) => state.status === 'error' }));
