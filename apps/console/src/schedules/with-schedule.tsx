import { routes, type Schedule } from '@muster/api';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { hasStatus } from '../api/cache.ts';
import { useApi } from '../api/hooks.ts';
import { LIVE } from '../api/lists.ts';
import { TopBar } from '../shell/page.tsx';
import { Empty, Loaded } from '../ui/card.tsx';
import { t } from '../words/t.ts';

/** A page about one schedule, once that is there. */
export function WithSchedule({ id, children }: { id: string; children(schedule: Schedule): ReactNode }): ReactNode {
  const schedule = useApi(routes.getSchedule, { params: { id } }, LIVE);
  const isGone = hasStatus(schedule.error, 404);
  if (schedule.data && !isGone) return children(schedule.data);
  return (
    <>
      <TopBar title={isGone ? t('Not found') : t('Schedules')} />
      {isGone ? (
        <Empty
          icon={SearchX}
          action={
            <Link className="button plain" href="/schedules">
              {t('All schedules')}
            </Link>
          }
        >
          {t('This schedule was deleted, or is in a workspace that you cannot see.')}
        </Empty>
      ) : (
        <div className="column">
          <Loaded query={schedule}>{() => null}</Loaded>
        </div>
      )}
    </>
  );
}
