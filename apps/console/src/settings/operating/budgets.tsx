import { type Budget, routes } from '@muster/api';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import { useAction, useAll } from '../../api/hooks.ts';
import { POLL_MS, useSchedule, useUserName, useWorkspaces } from '../../api/lists.ts';
import { useMe } from '../../api/me.ts';
import { Button } from '../../ui/button.tsx';
import { Card, Item, Listed } from '../../ui/card.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Meter } from '../../usage/cells.tsx';
import { unpricedText } from '../../usage/measures.ts';
import { dollars, timeOf } from '../../words/format.ts';
import { t } from '../../words/t.ts';
import { BudgetDialog, periodName } from './budget-dialog.tsx';

function warningOf({ status, limitUsd, spentUsd, neededUsd }: Budget): string {
  if (status === 'spent') return t('Spent');
  return Number(limitUsd) - Number(spentUsd) < Number(neededUsd) ? t('Too little left') : t('Running low');
}

export function BudgetItem({ budget }: { budget: Budget }): ReactNode {
  const { id, workspaceId, userId, scheduleId, sessionId, spentUsd, limitUsd, heldUsd, resetsAt, status } = budget;
  const me = useMe();
  const nameOf = useUserName();
  const workspaces = useWorkspaces().data;
  const schedule = useSchedule(scheduleId);
  const [isEditing, setEditing] = useState(false);
  const scope = [
    workspaceId && (workspaces?.find((one) => one.id === workspaceId)?.name ?? t('Workspace')),
    userId && nameOf(userId),
    scheduleId && t('Schedule “{name}”', { name: schedule?.name ?? '…' }),
    sessionId && t('Session {id}', { id: sessionId.slice(-8) }),
  ];
  const name = scope.filter(Boolean).join(' · ') || t('The whole team');
  const remove = useAction(async () => {
    const text = t('“{name}” will no longer have this limit.', { name });
    if (await confirm({ title: t('Remove this budget?'), text, action: t('Remove') }))
      await client.call(routes.deleteBudget, { params: { id } });
  });
  const facts = [
    t('{spent} of {limit}', { spent: dollars(spentUsd), limit: dollars(limitUsd) }),
    Number(heldUsd) > 0 && t('{usd} held', { usd: dollars(heldUsd) }),
    status === 'warning' &&
      budget.neededUsd &&
      t('A recent call needed room for {usd}', { usd: dollars(budget.neededUsd) }),
    unpricedText(budget),
    resetsAt && t('Starts again {when}', { when: timeOf(resetsAt) }),
  ];
  return (
    <Item
      title={
        <>
          {name}
          <span className="badge">{periodName(budget.period)}</span>
          <Meter share={Number(spentUsd) / Number(limitUsd) || 0} status={status} />
          {status !== 'ok' && <span className="badge warn">{warningOf(budget)}</span>}
        </>
      }
      detail={facts.filter(Boolean).join(' · ')}
    >
      {(me.role === 'admin' || me.id === budget.createdBy) && (
        <>
          <Button look="quiet" onClick={() => setEditing(true)}>
            {t('Change')}
          </Button>
          <Button look="quiet" onClick={() => remove.mutate()}>
            {t('Remove')}
          </Button>
        </>
      )}
      {isEditing && <BudgetDialog budget={budget} onClose={() => setEditing(false)} />}
    </Item>
  );
}

export function BudgetsPage(): ReactNode {
  const budgets = useAll(routes.listBudgets, {}, { refetchInterval: POLL_MS });
  const me = useMe();
  const [isAdding, setAdding] = useState(false);
  return (
    <Card
      title={t('Budgets')}
      about={t('A call is sent only if its input and a short answer fit every budget that binds it.')}
      lock={me.role === 'viewer' && t('Set by admins')}
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          {t('New budget')}
        </Button>
      }
    >
      <Listed query={budgets} ifNone={t('Nothing limits what is spent.')}>
        {(budget) => <BudgetItem key={budget.id} budget={budget} />}
      </Listed>
      {isAdding && <BudgetDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}
