import { type CleanUpPreview, RETENTION_DAYS, RetentionDays, routes } from '@muster/api';
import type { ReactNode } from 'react';
import { client } from '../../api/cache.ts';
import type { Save } from '../../api/edits.ts';
import { useApi } from '../../api/hooks.ts';
import { Card, Loaded } from '../../ui/card.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Form, type FormValues, Select } from '../../ui/form.tsx';
import { toast } from '../../ui/toast.tsx';
import { t } from '../../words/t.ts';

const periods = (): [string, string][] => RETENTION_DAYS.map((n) => [String(n), t('{n} days', { n })]);

const preview = (days: number | undefined): Promise<CleanUpPreview> =>
  client.call(routes.previewCleanUp, { query: { days: RetentionDays.parse(days) } });

const describe = ({ sessions, privateCopies, keptPinned, keptBusy, workspaces }: CleanUpPreview): string =>
  [
    t('Sessions: {sessions}. Their own working copies: {privateCopies}.', { sessions, privateCopies }),
    ...workspaces.map((workspace) => `${workspace.name}: ${workspace.sessions}`),
    t('Kept because pinned: {keptPinned}. Kept because busy: {keptBusy}.', { keptPinned, keptBusy }),
  ].join('\n');

const confirmCleanUp = (affected: CleanUpPreview): Promise<boolean> =>
  confirm({ title: t('Remove these sessions for good?'), text: describe(affected), action: t('Remove') });

const confirmPeriod = (n: number, affected: CleanUpPreview): Promise<boolean> =>
  confirm({
    title: t('Keep idle sessions for {n} days?', { n }),
    text: `${t('Saving removes nothing yet. The hourly clean-up will then remove these for good:')}\n${describe(affected)}`,
    action: t('Save'),
  });

async function keepFor(entered: FormValues, save: Save): Promise<void> {
  const retentionDays = RetentionDays.nullable().parse(entered.number('days') ?? null);
  const affected = retentionDays && (await preview(retentionDays));
  if (retentionDays && affected?.sessions && !(await confirmPeriod(retentionDays, affected))) return;
  await save(routes.updateSettings, { body: { retentionDays } });
  toast(t('Saved.'));
}

async function cleanUp(entered: FormValues): Promise<void> {
  const affected = await preview(entered.number('days'));
  if (!affected.sessions) return toast(t('No session is that old, so there is nothing to remove.'));
  if (!(await confirmCleanUp(affected))) return;
  let n = 0;
  let more = true;
  while (more) {
    const batch = await client.call(routes.cleanUp, { body: { before: affected.before } });
    n += batch.removed;
    more = batch.more;
  }
  toast(t('Sessions removed: {n}', { n }));
}

export function RetentionPage(): ReactNode {
  const settings = useApi(routes.getSettings, {});
  return (
    <>
      <Card title={t('Retention')} about={t('Pinned sessions, folder workspaces and the ledger are always kept.')}>
        <Loaded query={settings}>
          {(team) => (
            <Form of={team} action={t('Save')} onSubmit={keepFor}>
              <Select
                label={t('Keep an idle session')}
                name="days"
                defaultValue={team.retentionDays ?? ''}
                options={[['', t('For ever')], ...periods()]}
              />
            </Form>
          )}
        </Loaded>
      </Card>
      <Card title={t('Clean up now')}>
        <Form action={t('Show what would be removed')} onSubmit={cleanUp}>
          <Select label={t('Sessions idle for more than')} name="days" defaultValue="90" options={periods()} />
        </Form>
      </Card>
    </>
  );
}
