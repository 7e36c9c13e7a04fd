import { type Budget, Period, routes } from '@muster/contracts';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import { useAction, useAll } from '../../api/hooks.ts';
import { POLL_MS, useUserName, useUsers, useWorkspaces } from '../../api/lists.ts';
import { useMe } from '../../api/me.ts';
import { Button } from '../../ui/button.tsx';
import { Card, Empty, Item, Loaded } from '../../ui/card.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Checkbox, type Entered, Field, Form, optionsOf, Select } from '../../ui/form.tsx';
import { Meter } from '../../usage/cells.tsx';
import { unpricedText } from '../../usage/measures.ts';
import { dollars, timeOf } from '../../words/format.ts';
import { t } from '../../words/t.ts';

const periodName = (period: Period): string => ({ day: t('A day'), month: t('A month'), total: t('In total') })[period];

function ScopeFields(): ReactNode {
  const [me, users, workspaces] = [useMe(), useUsers().data ?? [], useWorkspaces().data ?? []];
  const isAdmin = me.role === 'admin';
  const people = isAdmin ? users.filter(({ removedAt }) => !removedAt) : [me];
  return (
    <div className="pair triple">
      <Select
        label={t('Workspace')}
        name="workspace"
        options={[['', t('All workspaces')], ...workspaces.map(({ id, name }) => [id, name] as const)]}
      />
      <Select
        label={t('User')}
        name="user"
        defaultValue={isAdmin ? '' : me.id}
        options={[['', t('Everyone')], ...people.map(({ id, name }) => [id, name] as const)]}
      />
      <Select label={t('Period')} name="period" defaultValue="month" options={optionsOf(Period.options, periodName)} />
    </div>
  );
}

function BudgetDialog({ budget, onClose }: { budget: Budget | undefined; onClose(): void }): ReactNode {
  async function save(entered: Entered): Promise<void> {
    const body = {
      limitUsd: entered.usd('limit') ?? '',
      unpriced: entered.checked('unpriced') ? 'allow' : 'refuse',
    } as const;
    if (budget) await client.call(routes.updateBudget, { params: { id: budget.id }, body });
    else {
      const scope = { workspaceId: entered.given('workspace'), userId: entered.given('user') };
      await client.call(routes.createBudget, {
        body: { ...body, ...scope, period: Period.parse(entered.text('period')) },
      });
    }
    onClose();
  }
  return (
    <Dialog title={budget ? t('Change the budget') : t('New budget')} onClose={onClose}>
      <Form action={t('Save')} onSubmit={save}>
        <Field
          label={t('Limit in US dollars')}
          name="limit"
          inputMode="decimal"
          defaultValue={budget?.limitUsd}
          required
        />
        {!budget && <ScopeFields />}
        <Checkbox
          label={t('Allow models that have no price')}
          hint={t('Their calls cannot be counted against the limit.')}
          name="unpriced"
          defaultChecked={budget?.unpriced === 'allow'}
        />
      </Form>
    </Dialog>
  );
}

function BudgetItem({ budget, onEdit }: { budget: Budget; onEdit(): void }): ReactNode {
  const { id, workspaceId, userId, sessionId, spentUsd, limitUsd, heldUsd, resetsAt, status } = budget;
  const [me, nameOf, workspaces] = [useMe(), useUserName(), useWorkspaces().data];
  const scope = [
    workspaceId && (workspaces?.find((one) => one.id === workspaceId)?.name ?? t('Workspace')),
    userId && nameOf(userId),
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
          {status !== 'ok' && <span className="badge warn">{status === 'spent' ? t('Spent') : t('Nearly spent')}</span>}
        </>
      }
      detail={facts.filter(Boolean).join(' · ')}
    >
      {(me.role === 'admin' || me.id === budget.createdBy) && (
        <>
          <Button look="quiet" onClick={onEdit}>
            {t('Change')}
          </Button>
          <Button look="quiet" onClick={() => remove.mutate()}>
            {t('Remove')}
          </Button>
        </>
      )}
    </Item>
  );
}

export function BudgetsPage(): ReactNode {
  const [budgets, me] = [useAll(routes.listBudgets, {}, { refetchInterval: POLL_MS }), useMe()];
  const [editing, setEditing] = useState<{ budget?: Budget }>();
  return (
    <Card
      title={t('Budgets')}
      about={t('A call is sent only if the most that it can cost fits every budget that binds it.')}
      lock={me.role === 'viewer' && t('Set by admins')}
      actions={
        <Button icon={Plus} onClick={() => setEditing({})}>
          {t('New budget')}
        </Button>
      }
    >
      <Loaded query={budgets}>
        {(all) =>
          all.length ? (
            <ul className="items">
              {all.map((budget) => (
                <BudgetItem key={budget.id} budget={budget} onEdit={() => setEditing({ budget })} />
              ))}
            </ul>
          ) : (
            <Empty>{t('Nothing limits what is spent.')}</Empty>
          )
        }
      </Loaded>
      {editing && <BudgetDialog budget={editing.budget} onClose={() => setEditing(undefined)} />}
    </Card>
  );
}
