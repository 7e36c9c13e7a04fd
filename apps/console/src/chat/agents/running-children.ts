import { type RunningChild, routes } from '@muster/api';
import { type Snapshot, withChildApprovals, withRunningCosts } from '@muster/transcript';
import { useMemo } from 'react';
import { useAll, useApi } from '../../api/hooks.ts';
import { LIVE } from '../../api/lists.ts';
import { useChat } from '../chat-context.ts';

// A browser has too few connections to follow each child, so it asks about them all.

const COST_POLL_MS = 2000;

const useRunning = (id: string, enabled: boolean): RunningChild[] | undefined =>
  useApi(routes.listRunningChildren, { params: { id } }, { enabled, refetchInterval: COST_POLL_MS, staleTime: 0 }).data
    ?.items;

/** It reads what the page has asked for. */
export const useRunningChild = (childTurnId: string | undefined): RunningChild | undefined =>
  useRunning(useChat().id, false)?.find(({ turnId }) => turnId === childTurnId);

/** With what the whole family waits for, and has cost so far. */
export function useWithChildren(id: string, snapshot: Snapshot | undefined): Snapshot | undefined {
  const enabled = snapshot?.hasRunningChildren ?? false;
  const running = useRunning(id, enabled);
  const query = { sessionId: id, status: 'pending' } as const;
  const pending = useAll(routes.listApprovals, { query }, { ...LIVE, enabled, staleTime: 0 }).data;
  return useMemo(() => {
    const ofChildren = (pending ?? []).filter(({ sessionId }) => sessionId !== id);
    return snapshot && withRunningCosts(withChildApprovals(snapshot, ofChildren), running ?? []);
  }, [id, snapshot, pending, running]);
}
