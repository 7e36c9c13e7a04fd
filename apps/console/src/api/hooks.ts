import { LIMITS, type Page, type ResponseOf, type Route } from '@muster/api';
import { allPages, type Input } from '@muster/client';
import {
  keepPreviousData,
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import { useRef } from 'react';
import { toastProblem } from '../ui/toast.tsx';
import { cache, client, refresh, SERVER_DATA } from './cache.ts';
import { newKey } from './create-once.ts';

type ItemOf<R extends Route> = ResponseOf<R> extends Page<infer Item> ? Item : never;

interface Options {
  enabled?: boolean;
  refetchInterval?: number;
  staleTime?: number;
  gcTime?: number;
}

/** Every list route takes these two, and answers with a page. */
function pageOf<R extends Route>(
  route: R,
  input: Input<R>,
  query: { cursor: string | undefined; limit?: number },
): Promise<Page<ItemOf<R>>> {
  const paged = { ...input, query: { ...('query' in input ? Object(input.query) : {}), ...query } };
  return client.call(route, paged) as Promise<Page<ItemOf<R>>>;
}

export const useApi = <R extends Route>(route: R, input: Input<R>, options?: Options): UseQueryResult<ResponseOf<R>> =>
  useQuery({ queryKey: [SERVER_DATA, route.path, 'one', input], queryFn: () => client.call(route, input), ...options });

/** Fetches ahead what `useApi` will be asked for. It does not fail. */
export const prefetch = <R extends Route>(route: R, input: Input<R>): Promise<void> =>
  cache.prefetchQuery({ queryKey: [SERVER_DATA, route.path, 'one', input], queryFn: () => client.call(route, input) });

/** The whole of a list. */
export const useAll = <R extends Route>(route: R, input: Input<R>, options?: Options): UseQueryResult<ItemOf<R>[]> =>
  useQuery({
    queryKey: [SERVER_DATA, route.path, 'all', input],
    queryFn: () => allPages((cursor) => pageOf(route, input, { cursor, limit: LIMITS.pageItems })),
    ...options,
  });

/** As much of a list as has been asked for. With `keepsPlace`, the last list stays until the one for a new input is there. */
export const usePages = <R extends Route>(
  route: R,
  input: Input<R>,
  { keepsPlace, ...options }: Options & { keepsPlace?: boolean } = {},
): UseInfiniteQueryResult<ItemOf<R>[]> =>
  useInfiniteQuery({
    queryKey: [SERVER_DATA, route.path, 'pages', input],
    queryFn: ({ pageParam }) => pageOf(route, input, { cursor: pageParam || undefined }),
    initialPageParam: '',
    getNextPageParam: (page) => page.nextCursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    placeholderData: keepsPlace ? keepPreviousData : undefined,
    ...options,
  });

/** A change on the server, after which the screen is brought up to date. Its failure is a toast unless the caller shows it. */
export const useAction = <Result, Argument = void>(
  work: (argument: Argument) => Promise<Result>,
  { showsError = false } = {},
): UseMutationResult<Result, Error, Argument> =>
  useMutation<Result, Error, Argument>({
    mutationFn: work,
    onError: showsError ? undefined : toastProblem,
    onSettled: () => void refresh(),
  });

/** For a create that more requests follow: its key lasts until all of them are `done`. Any other gets its key from the client. */
export function useIdempotencyKey(): { keyFor(request: unknown): string; done(): void } {
  const last = useRef<{ json: string; key: string }>(undefined);
  return {
    keyFor(request) {
      const json = JSON.stringify(request);
      if (last.current?.json !== json) last.current = { json, key: newKey() };
      return last.current.key;
    },
    done() {
      last.current = undefined;
    },
  };
}
