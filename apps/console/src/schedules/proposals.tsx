import { type Approval, type ApprovalStatus, PROPOSE_SCHEDULE, routes } from '@muster/api';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { useAll } from '../api/hooks.ts';
import { LIVE, useUserName } from '../api/lists.ts';
import { Button } from '../ui/button.tsx';
import { Card, Item } from '../ui/card.tsx';
import { Problem } from '../ui/problem.tsx';
import { ago } from '../words/format.ts';
import { localizedDescription } from '../words/schedules.ts';
import { t } from '../words/t.ts';
import { usePreview } from './next-times.tsx';
import { proposalIn } from './proposal.tsx';

const AT_ONCE = 5;

const describeDecision = (status: ApprovalStatus, name: string): [text: string, tone: string] =>
  (
    ({
      pending: [t('Waiting'), 'warn'],
      allowed: [t('Confirmed by {name}', { name }), 'good'],
      denied: [t('Declined by {name}', { name }), ''],
      expired: [t('Nobody answered'), ''],
      cancelled: [t('Stopped'), ''],
    }) satisfies Record<ApprovalStatus, [string, string]>
  )[status];

function ProposalItem({ approval }: { approval: Approval }): ReactNode {
  const { sessionId, turnId, status, decidedBy, madeScheduleId, note, createdAt } = approval;
  const { name, timing } = proposalIn(approval.arguments);
  const description = usePreview(timing).data?.description;
  const [fate, tone] = describeDecision(status, useUserName()(decidedBy));
  return (
    <Item
      title={
        <>
          {madeScheduleId ? <Link href={`/schedules/${madeScheduleId}`}>{name}</Link> : name}
          <span className={`badge ${tone}`}>{fate}</span>
        </>
      }
      detail={
        <>
          {[description && localizedDescription(description), ago(createdAt)].filter(Boolean).join(' · ')}
          {note && (
            <p className="wrapped">
              <q>{note}</q>
            </p>
          )}
        </>
      }
    >
      <Link className="button quiet" href={`/sessions/${sessionId}?turn=${turnId}`}>
        {status === 'pending' ? t('Decide') : t('Session')}
      </Link>
    </Item>
  );
}

/** Newest first. With none, nothing is shown. */
export function Proposals(): ReactNode {
  const proposals = useAll(routes.listApprovals, { query: { tool: PROPOSE_SCHEDULE } }, LIVE);
  const [shown, setShown] = useState(AT_ONCE);
  if (!proposals.data?.length) return <Problem error={proposals.error} onRetry={proposals.refetch} />;
  return (
    <Card title={t('Proposed by the agent')} about={t('A proposal runs only once a person has confirmed it.')}>
      <ul className="items">
        {proposals.data
          .slice(-shown)
          .toReversed()
          .map((approval) => (
            <ProposalItem key={approval.id} approval={approval} />
          ))}
      </ul>
      {proposals.data.length > shown && (
        <Button look="quiet" className="more" onClick={() => setShown(shown + 4 * AT_ONCE)}>
          {t('Show more')}
        </Button>
      )}
    </Card>
  );
}
