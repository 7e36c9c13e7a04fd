import type { Session } from '@muster/api';
import { z } from 'zod';
import { usePersistedStore } from '../persisted.ts';
import type { Store } from '../store.ts';

const Filter = z.object({ workspaceId: z.string().optional(), archived: z.boolean() }).catch({ archived: false });

export const useSessionFilter = (): Store<z.infer<typeof Filter>> => usePersistedStore('session filter', Filter);

/** Lifts as much of the list's filter as would hide a session that has just been made. */
export function useRevealSession(): (session: Pick<Session, 'workspaceId'>) => void {
  const filter = useSessionFilter();
  return ({ workspaceId }) =>
    filter.set({ archived: false, workspaceId: filter.get().workspaceId === workspaceId ? workspaceId : undefined });
}
