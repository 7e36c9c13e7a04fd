import { DEFAULT_ROLE, type Schedule } from '@muster/api';
import { Pause } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRoles, useWorkspace } from '../api/lists.ts';
import { TopBar } from '../shell/page.tsx';
import { FOCUSABLE_SCROLLER } from '../text/code.tsx';
import { Card } from '../ui/card.tsx';
import { longDuration } from '../words/format.ts';
import { catchUpName, checkName, localizedDescription, pauseReason } from '../words/schedules.ts';
import { t } from '../words/t.ts';
import { ScheduleButtons, ScheduleMenu } from './actions.tsx';
import { ScheduleBudgets, ScheduleRules } from './limits.tsx';
import { NextTimes } from './next-times.tsx';
import { History } from './runs/history.tsx';
import { OfferedRuns } from './runs/offered.tsx';
import { SchedulerBanner } from './scheduler-banner.tsx';
import { ToolList } from './tool-list.tsx';
import { TriggerCard } from './triggers/trigger-card.tsx';

function Task({ schedule }: { schedule: Schedule }): ReactNode {
  const { prompt, tools, model, maxSteps, catchUp, approvalSeconds, checks, delivery } = schedule;
  const role = schedule.role ?? DEFAULT_ROLE;
  const roles = useRoles().data;
  const ofRole = roles?.find(({ name }) => name === role)?.model;
  const inherited = ofRole ? t('{model}, from its role', { model: ofRole }) : t('The workspace’s default');
  return (
    <Card title={t('Task')}>
      <dl className="terms">
        <dt>{t('Prompt')}</dt>
        <dd>
          <p className="wrapped prompt" dir="auto" {...FOCUSABLE_SCROLLER}>
            {prompt}
          </p>
        </dd>
        <dt>{t('Tools')}</dt>
        <dd>
          <ToolList tools={tools} />
        </dd>
        <dt>{t('Role')}</dt>
        <dd>{role}</dd>
        <dt>{t('Model')}</dt>
        <dd>{model ?? (roles ? inherited : '…')}</dd>
        <dt>{t('Steps at most')}</dt>
        <dd>{maxSteps}</dd>
        {schedule.kind === 'timer' && (
          <>
            <dt>{t('Missed runs')}</dt>
            <dd>{catchUpName(catchUp)}</dd>
          </>
        )}
        <dt>{t('A call that no rule allows')}</dt>
        <dd>
          {approvalSeconds
            ? t('Waits {time} for an approver', { time: longDuration(approvalSeconds * 1000) })
            : t('Is refused')}
        </dd>
        {checks.length > 0 && (
          <>
            <dt>{t('Completion checks')}</dt>
            <dd className="wrapped">{checks.map(checkName).join('\n')}</dd>
          </>
        )}
        {delivery && (
          <>
            <dt>{t('Delivery')}</dt>
            <dd>
              {[
                delivery.host,
                delivery.format === 'slack' ? 'Slack' : 'JSON',
                delivery.when === 'always' ? t('After every run') : t('If a run fails or is blocked'),
              ].join(' · ')}
            </dd>
          </>
        )}
      </dl>
    </Card>
  );
}

function Times({ schedule }: { schedule: Schedule }): ReactNode {
  const { description, ownerName, pausedFor, nextTimes, timeZone, right } = schedule;
  const workspace = useWorkspace(schedule.workspaceId);
  return (
    <Card
      title={localizedDescription(description)}
      about={t('Runs as {name} in {workspace}', { name: ownerName, workspace: workspace?.name ?? '…' })}
      lock={right === 'read' && t('Set by its owner')}
      actions={<ScheduleButtons schedule={schedule} />}
    >
      {pausedFor ? (
        <div className={pausedFor === 'person' ? 'notice' : 'notice bad'} role="status">
          <Pause />
          <p>
            {pauseReason(pausedFor)} {t('It does not run by itself until it is resumed.')}
          </p>
        </div>
      ) : (
        <dl className="terms">
          <dt>{t('Next times')}</dt>
          <dd>
            <NextTimes times={nextTimes} timeZone={timeZone} />
          </dd>
        </dl>
      )}
    </Card>
  );
}

export function SchedulePage({ schedule }: { schedule: Schedule }): ReactNode {
  const { name, runsToDecide } = schedule;
  return (
    <>
      <TopBar title={name}>
        <ScheduleMenu schedule={schedule} />
      </TopBar>
      <SchedulerBanner />
      <div className="scrolling" {...FOCUSABLE_SCROLLER}>
        <div className="column stack">
          {schedule.kind === 'timer' ? <Times schedule={schedule} /> : <TriggerCard id={schedule.id} />}
          {runsToDecide > 0 && (
            <Card title={t('Missed runs to decide')} about={t('They are not made up unless someone says so.')}>
              <OfferedRuns schedule={schedule} />
            </Card>
          )}
          <History schedule={schedule} />
          <Task schedule={schedule} />
          <ScheduleRules schedule={schedule} />
          <ScheduleBudgets schedule={schedule} />
        </div>
      </div>
    </>
  );
}
