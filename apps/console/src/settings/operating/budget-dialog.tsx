import { type Budget, Period, routes } from '@muster/api';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import type { Save } from '../../api/edits.ts';
import { useAll } from '../../api/hooks.ts';
import { useUsers, useWorkspaces } from '../../api/lists.ts';
import { useMe } from '../../api/me.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Checkbox, Field, Form, type FormValues, optionsOf, Select } from '../../ui/form.tsx';
import { t } from '../../words/t.ts';

export const periodName = (period: Period): string =>
  ({ day: t('A day'), month: t('A month'), total: t('In total') })[period];

function ScopeFields(): ReactNode {
  const me = useMe();
  const users = useUsers().data ?? [];
  const workspaces = useWorkspaces().data ?? [];
  const isAdmin = me.role === 'admin';
  const [workspaceId, setWorkspaceId] = useState('');
  const isOwner = workspaces.some(({ id, right }) => id === workspaceId && right === 'manage');
  const members = useAll(routes.listMembers, { params: { id: workspaceId } }, { enabled: isOwner && !isAdmin }).data;
  const others = (members ?? []).flatMap(({ userId: id, name }) => (id === me.id ? [] : { id, name }));
  const people = isAdmin ? users.filter(({ removedAt }) => !removedAt) : [me, ...(isOwner ? others : [])];
  const schedules = (useAll(routes.listSchedules, { query: { withTriggers: true } }).data ?? []).filter(
    ({ right }) => right !== 'read',
  );
  // A schedule has one workspace and one user, so naming others would bind nothing.
  const [isOfSchedule, setOfSchedule] = useState(false);
  return (
    <div className={schedules.length ? 'pair triple' : 'pair'}>
      <Select
        label={t('Workspace')}
        name="workspace"
        fills="workspaceId"
        disabled={isOfSchedule}
        options={[['', t('All workspaces')], ...workspaces.map(({ id, name }) => [id, name] as const)]}
        onChange={({ target }) => setWorkspaceId(target.value)}
      />
      <Select
        key={isAdmin ? '' : workspaceId}
        label={t('User')}
        hint={isAdmin ? undefined : t('In a workspace that you own, any of its members')}
        name="user"
        fills="userId"
        disabled={isOfSchedule}
        defaultValue={isAdmin ? '' : me.id}
        options={[['', t('Everyone')], ...people.map(({ id, name }) => [id, name] as const)]}
      />
      {schedules.length > 0 && (
        <Select
          label={t('Schedule')}
          name="schedule"
          fills="scheduleId"
          options={[['', t('Any')], ...schedules.map(({ id, name }) => [id, name] as const)]}
          onChange={({ target }) => setOfSchedule(Boolean(target.value))}
        />
      )}
    </div>
  );
}

interface BudgetDialogProps {
  /** The one to change. */
  budget?: Budget;
  /** Whose a new one is. Without it, the person chooses. */
  scheduleId?: string;
  onClose(): void;
}

export function BudgetDialog({ budget, scheduleId, onClose }: BudgetDialogProps): ReactNode {
  async function submit(entered: FormValues, save: Save): Promise<void> {
    const body = {
      limitUsd: entered.usd('limit') ?? '',
      unpriced: entered.checked('unpriced') ? 'allow' : 'refuse',
    } as const;
    if (budget) await save(routes.updateBudget, { params: { id: budget.id }, body });
    else {
      const scope = {
        workspaceId: entered.given('workspace'),
        userId: entered.given('user'),
        scheduleId: scheduleId ?? entered.given('schedule'),
      };
      await client.call(routes.createBudget, {
        body: { ...body, ...scope, period: Period.parse(entered.text('period')) },
      });
    }
    onClose();
  }
  return (
    <Dialog title={budget ? t('Change the budget') : t('New budget')} onClose={onClose}>
      <Form action={t('Save')} of={budget} onSubmit={submit}>
        <Field
          label={t('Limit in US dollars')}
          name="limit"
          fills="limitUsd"
          inputMode="decimal"
          defaultValue={budget?.limitUsd}
          required
        />
        {!budget && (
          <Select
            label={t('Period')}
            name="period"
            defaultValue="month"
            options={optionsOf(Period.options, periodName)}
          />
        )}
        {!budget && !scheduleId && <ScopeFields />}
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
