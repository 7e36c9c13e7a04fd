import { type Run, routes, type Schedule } from '@muster/api';
import type { UseMutationResult } from '@tanstack/react-query';
import { Copy, Pause, Pencil, Play, Trash2, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { client } from '../api/cache.ts';
import { useAction } from '../api/hooks.ts';
import { useMe } from '../api/me.ts';
import { Button } from '../ui/button.tsx';
import { confirm } from '../ui/confirm.tsx';
import { Menu } from '../ui/menu.tsx';
import { toast } from '../ui/toast.tsx';
import { runReason } from '../words/schedules.ts';
import { t } from '../words/t.ts';

/** The server accepts a run that it then skips, so success alone does not say that it began. */
export function toastRunStart(run: Run): void {
  if (run.status === 'running' || run.status === 'done') toast(t('The run has begun.'));
  else if (run.backlog === 'queued') toast(t('It will run after the one that is going.'));
  else if (run.status === 'queued') toast(t('The delivery is queued.'));
  else toast(t('It did not run. {reason}', { reason: runReason(run) ?? '' }), true);
}

function useRunNow({ id }: Schedule): UseMutationResult<void, Error, void> {
  return useAction(async () => {
    toastRunStart(await client.call(routes.createRun, { params: { id } }));
  });
}

const usePausing = ({ id, paused }: Schedule): UseMutationResult<Schedule, Error, void> =>
  useAction(() => client.call(paused ? routes.resumeSchedule : routes.pauseSchedule, { params: { id } }));

export function ScheduleButtons({ schedule }: { schedule: Schedule }): ReactNode {
  const { id, paused, right } = schedule;
  const run = useRunNow(schedule);
  const pausing = usePausing(schedule);
  return (
    <>
      {schedule.kind === 'timer' && (
        <Button icon={Zap} busy={run.isPending} onClick={() => run.mutate()}>
          {t('Run now')}
        </Button>
      )}
      <Button icon={paused ? Play : Pause} busy={pausing.isPending} onClick={() => pausing.mutate()}>
        {paused ? t('Resume') : t('Pause')}
      </Button>
      {right === 'manage' && (
        <Link className="button plain" href={`/schedules/${id}/edit`}>
          <Pencil />
          {t('Edit')}
        </Link>
      )}
    </>
  );
}

/** Without `hasAll`, it leaves out what has a button of its own. */
export function ScheduleMenu({ schedule, hasAll = false }: { schedule: Schedule; hasAll?: boolean }): ReactNode {
  const { id, name, paused, right } = schedule;
  const isTimer = schedule.kind === 'timer';
  const [, navigate] = useLocation();
  const me = useMe();
  const run = useRunNow(schedule);
  const pausing = usePausing(schedule);
  const remove = useAction(async () => {
    const text = t(
      '“{name}” will be gone for good, with its history, rules and budgets. Its sessions and what it cost stay.',
      { name },
    );
    const title = isTimer ? t('Delete this schedule?') : t('Delete this trigger?');
    if (!(await confirm({ title, text, action: t('Delete') }))) return;
    await client.call(routes.deleteSchedule, { params: { id } });
    navigate('/schedules', { replace: true });
  });
  if (me.role === 'viewer') return null;
  const mayAct = right !== 'read';
  return (
    <Menu
      trigger={t('Actions for {name}', { name })}
      items={[
        hasAll && mayAct && isTimer && { label: t('Run now'), icon: Zap, run: () => run.mutate() },
        hasAll &&
          mayAct && {
            label: paused ? t('Resume') : t('Pause'),
            icon: paused ? Play : Pause,
            run: () => pausing.mutate(),
          },
        hasAll &&
          right === 'manage' && { label: t('Edit'), icon: Pencil, run: () => navigate(`/schedules/${id}/edit`) },
        { label: t('Duplicate'), icon: Copy, run: () => navigate(`/schedules/new?from=${id}`) },
        mayAct && { label: t('Delete'), icon: Trash2, isDanger: true, run: () => remove.mutate() },
      ]}
    />
  );
}
