import { RunStatus, routes, type Schedule } from '@muster/api';
import { type ReactNode, useState } from 'react';
import { usePages } from '../../api/hooks.ts';
import { POLL_MS } from '../../api/lists.ts';
import { Card, Empty, Loaded, More } from '../../ui/card.tsx';
import { BareSelect, optionsOf } from '../../ui/form.tsx';
import { statusName } from '../../words/schedules.ts';
import { t } from '../../words/t.ts';
import { RunItem } from './run-item.tsx';

const WATCHING_MS = 1000;
const OF_TIMERS: RunStatus[] = ['skipped', 'missed'];
const OF_TRIGGERS: RunStatus[] = ['queued', 'filtered', 'refused'];

export function History({ schedule }: { schedule: Schedule }): ReactNode {
  const [status, setStatus] = useState<RunStatus>();
  const isTimer = schedule.kind === 'timer';
  const statuses = RunStatus.options.filter((one) => !(isTimer ? OF_TRIGGERS : OF_TIMERS).includes(one));
  const runs = usePages(
    routes.listRuns,
    { params: { id: schedule.id }, query: { status, limit: 10 } },
    { refetchInterval: schedule.lastRun?.status === 'running' ? WATCHING_MS : POLL_MS, staleTime: 0, keepsPlace: true },
  );
  return (
    <Card
      title={t('History')}
      about={
        isTimer
          ? t('Every due time has a line, whether it ran or not.')
          : t('Every signed delivery has a line, whether it ran or not.')
      }
      actions={
        <BareSelect
          aria-label={t('Status')}
          value={status ?? ''}
          options={[['', t('All runs')], ...optionsOf(statuses, statusName)]}
          onChange={({ target }) => setStatus(RunStatus.safeParse(target.value).data)}
        />
      }
    >
      <Loaded query={runs}>
        {(all) =>
          all.length ? (
            <ul>
              {all.map((run) => (
                <RunItem key={run.id} run={run} schedule={schedule} />
              ))}
            </ul>
          ) : (
            <Empty>{status ? t('No run has this status.') : t('It has not run yet.')}</Empty>
          )
        }
      </Loaded>
      <More query={runs} />
    </Card>
  );
}
