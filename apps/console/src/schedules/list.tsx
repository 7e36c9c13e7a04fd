import { routes, type Schedule } from '@muster/api';
import { CalendarClock, Pause, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { usePages } from '../api/hooks.ts';
import { LIVE, useWorkspace } from '../api/lists.ts';
import { useMe } from '../api/me.ts';
import { TopBar } from '../shell/page.tsx';
import { FOCUSABLE_SCROLLER } from '../text/code.tsx';
import { Card, Empty, Item, Loaded, More } from '../ui/card.tsx';
import { ago, momentOf } from '../words/format.ts';
import { localizedDescription, pauseReason } from '../words/schedules.ts';
import { t, tn } from '../words/t.ts';
import { ScheduleMenu } from './actions.tsx';
import { Proposals } from './proposals.tsx';
import { StatusBadge } from './runs/status-badge.tsx';
import { SchedulerBanner } from './scheduler-banner.tsx';
import { TriggerList } from './triggers/trigger-list.tsx';

/** By the reader's clock, which it says if the description goes by another. */
function nextText({ nextTimes: [next], timeZone }: Schedule): string | undefined {
  if (!next) return undefined;
  const when = momentOf(next);
  return t('Next: {when}', {
    when: when === momentOf(next, timeZone ?? undefined) ? when : t('{when} your time', { when }),
  });
}

function ScheduleItem({ schedule }: { schedule: Schedule }): ReactNode {
  const { id, name, userId, ownerName, description, pausedFor, lastRun, runsToDecide } = schedule;
  const me = useMe();
  const workspace = useWorkspace(schedule.workspaceId);
  return (
    <Item
      title={
        <>
          <Link href={`/schedules/${id}`}>{name}</Link>
          {pausedFor && (
            <span className={pausedFor === 'person' ? 'badge' : 'badge bad'}>
              <Pause />
              {t('Paused')}
            </span>
          )}
          {runsToDecide > 0 && (
            <span className="badge warn">
              {tn(runsToDecide, '{n} missed run to decide', '{n} missed runs to decide')}
            </span>
          )}
        </>
      }
      detail={
        <>
          <p>
            {[localizedDescription(description), workspace?.name, userId !== me.id && ownerName]
              .filter(Boolean)
              .join(' · ')}
          </p>
          <p className="cluster spaced">
            <span>{pausedFor ? pauseReason(pausedFor) : nextText(schedule)}</span>
            {lastRun ? (
              <span>
                {t('Last: {when}', { when: ago(lastRun.dueAt) })} <StatusBadge status={lastRun.status} />
              </span>
            ) : (
              <span>{t('It has not run yet.')}</span>
            )}
          </p>
        </>
      }
    >
      <ScheduleMenu schedule={schedule} hasAll />
    </Item>
  );
}

export function ScheduleList(): ReactNode {
  const schedules = usePages(routes.listSchedules, { query: { limit: 50 } }, LIVE);
  const add = useMe().role !== 'viewer' && (
    <Link className="button primary" href="/schedules/new">
      <Plus />
      {t('New schedule')}
    </Link>
  );
  return (
    <>
      <TopBar title={t('Schedules')}>{Boolean(schedules.data?.length) && add}</TopBar>
      <SchedulerBanner />
      <div className="scrolling" {...FOCUSABLE_SCROLLER}>
        <div className="column stack">
          <Loaded query={schedules}>
            {(all) =>
              all.length ? (
                <Card title={t('All schedules')} about={t('Each runs a prompt unattended, as its owner.')}>
                  <ul className="items">
                    {all.map((schedule) => (
                      <ScheduleItem key={schedule.id} schedule={schedule} />
                    ))}
                  </ul>
                  <More query={schedules} />
                </Card>
              ) : (
                <div className="no-schedules">
                  <Empty icon={CalendarClock} title={t('Nothing is scheduled')} action={add}>
                    {t(
                      'A schedule runs a prompt unattended, such as a report each morning. You can also ask for one in a session, and confirm what the agent proposes.',
                    )}
                  </Empty>
                </div>
              )
            }
          </Loaded>
          <TriggerList />
          <Proposals />
        </div>
      </div>
    </>
  );
}
