import {
  type AgentRole,
  type Approval,
  type CountedRule,
  type Memory,
  type Notification,
  type OutsideAgent,
  type Provider,
  routes,
  type Schedule,
  type UnknownCall,
  type User,
  type WorkspaceSummary,
} from '@muster/api';
import { type NamedModel, namedModels } from '@muster/client';
import type { UseQueryResult } from '@tanstack/react-query';
import { t } from '../words/t.ts';
import { useAll, useApi } from './hooks.ts';
import { useMe } from './me.ts';

/** How often a page asks for figures and states that no event announces, while it is in view. */
export const POLL_MS = 4000;
/** For what `useLiveLists` keeps current. Its versions leave out a little, such as a new title of an old session. */
export const LIVE = { refetchInterval: 60_000 };
const SLOW = { staleTime: 60_000 };

export const useWorkspaces = (): UseQueryResult<WorkspaceSummary[]> =>
  useAll(routes.listWorkspaces, {}, { ...SLOW, refetchInterval: 30_000 });

export const useProviders = (): UseQueryResult<Provider[]> => useAll(routes.listProviders, {}, SLOW);

export const useRoles = (): UseQueryResult<AgentRole[]> => useAll(routes.listRoles, {}, SLOW);

export const useAgents = (): UseQueryResult<OutsideAgent[]> => useAll(routes.listAgents, {}, SLOW);

/** Removed ones too. */
export const useUsers = (): UseQueryResult<User[]> => useAll(routes.listUsers, { query: { withRemoved: true } }, SLOW);

export const useInbox = (): UseQueryResult<Approval[]> =>
  useAll(routes.listApprovals, { query: { status: 'pending', forMe: true } }, LIVE);

export const useUnknownCalls = (): UseQueryResult<UnknownCall[]> =>
  useAll(routes.listUnknownCalls, { query: { open: true, forMe: true } }, LIVE);

/** Those from the reader's own turns. */
export function useProposals(): { data: Memory[] | undefined } {
  const { id } = useMe();
  const { data } = useAll(routes.listMemories, { query: { status: 'proposed' } }, LIVE);
  return { data: data?.filter(({ createdBy }) => createdBy === id) };
}

export const useNotifications = (): UseQueryResult<Notification[]> => useAll(routes.listNotifications, {}, LIVE);

export function useUserName(): (id: string | null) => string {
  const { data } = useUsers();
  return (id) => data?.find((user) => user.id === id)?.name ?? t('Someone');
}

export function useWorkspace(id: string | undefined): WorkspaceSummary | undefined {
  return useWorkspaces().data?.find((workspace) => workspace.id === id);
}

/** Undefined until it is there, and if it is gone or not the reader's to see. */
export const useSchedule = (id: string | null | undefined): Schedule | undefined =>
  useApi(routes.getSchedule, { params: { id: id ?? '' } }, { enabled: Boolean(id) }).data;

export const useScheduleRules = (scheduleId: string): UseQueryResult<CountedRule[]> =>
  useAll(routes.listRules, { query: { scheduleId } }, { staleTime: 0 });

export function useModels(allowed?: readonly string[] | null): NamedModel[] {
  return namedModels(useProviders().data ?? [], allowed);
}
