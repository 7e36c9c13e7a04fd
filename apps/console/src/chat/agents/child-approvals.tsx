import { type Approval, routes } from '@muster/api';
import type { Snapshot } from '@muster/transcript';
import { withChildApprovals } from '@muster/transcript';
import { Bot } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { Link } from 'wouter';
import { useAll, useApi } from '../../api/hooks.ts';
import { LIVE } from '../../api/lists.ts';
import { ApprovalCard } from '../../inbox/approval-card.tsx';
import { t } from '../../words/t.ts';
import { useChat } from '../chat-context.ts';
import { titleOf } from '../session-menu.tsx';

/** A browser has too few connections to follow each child, so this has the approvals of the whole family. */
const usePending = (sessionId: string, enabled: boolean): Approval[] | undefined =>
  useAll(routes.listApprovals, { query: { sessionId, status: 'pending' } }, { ...LIVE, enabled, staleTime: 0 }).data;

/** It reads what the page has asked for. */
export const useIsAsking = (childTurnId: string): boolean =>
  usePending(useChat().id, false)?.some(({ turnId }) => turnId === childTurnId) ?? false;

export function useWithChildApprovals(id: string, snapshot: Snapshot | undefined): Snapshot | undefined {
  const pending = usePending(id, snapshot?.hasRunningChildren ?? false);
  return useMemo(() => {
    const ofChildren = (pending ?? []).filter(({ sessionId }) => sessionId !== id);
    return snapshot && withChildApprovals(snapshot, ofChildren);
  }, [id, snapshot, pending]);
}

/** Several can wait at once, so each hears keys only while it has the focus. */
export function ChildApproval({ approval }: { approval: Approval }): ReactNode {
  const child = useApi(routes.getSession, { params: { id: approval.sessionId } }).data;
  return (
    <div className="stack tight">
      <p className="remark" role="status">
        <Bot />
        <span>
          {t('An agent waits for you:')}{' '}
          <Link href={`/sessions/${approval.sessionId}`}>{child ? titleOf(child) : t('Its session')}</Link>
        </span>
      </p>
      <ApprovalCard request={approval} canDecide={useChat().canWrite} />
    </div>
  );
}
