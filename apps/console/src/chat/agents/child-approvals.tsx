import { type Approval, routes } from '@muster/api';
import { Bot } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useApi } from '../../api/hooks.ts';
import { ApprovalCard } from '../../inbox/approval-card.tsx';
import { t } from '../../words/t.ts';
import { useChat } from '../chat-context.ts';
import { titleOf } from '../session-menu.tsx';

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
