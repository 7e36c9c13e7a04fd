import { type Run, routes, type Schedule } from '@muster/api';
import type { ReactNode } from 'react';
import { client } from '../../api/cache.ts';
import { useAction, useAll } from '../../api/hooks.ts';
import { LIVE } from '../../api/lists.ts';
import { Button } from '../../ui/button.tsx';
import { Item, Loaded } from '../../ui/card.tsx';
import { momentOf } from '../../words/format.ts';
import { runReason } from '../../words/schedules.ts';
import { t } from '../../words/t.ts';
import { toastRunStart } from '../actions.tsx';

export function MakeUpButton({ run, look }: { run: Run; look?: 'quiet' }): ReactNode {
  const params = { id: run.scheduleId, runId: run.id };
  const start = useAction(() => client.call(routes.makeUpRun, { params }).then(toastRunStart));
  return (
    <Button
      look={look}
      aria-label={t('Run the one of {when}', { when: momentOf(run.dueAt) })}
      busy={start.isPending}
      onClick={() => start.mutate()}
    >
      {t('Run')}
    </Button>
  );
}

function OfferedRun({ run, mayDecide }: { run: Run; mayDecide: boolean }): ReactNode {
  const dismiss = useAction(() => client.call(routes.dismissRun, { params: { id: run.scheduleId, runId: run.id } }));
  const when = momentOf(run.dueAt);
  return (
    <Item title={<time dateTime={run.dueAt}>{when}</time>} detail={run.status === 'skipped' && runReason(run)}>
      {mayDecide && (
        <>
          <MakeUpButton run={run} />
          <Button
            look="quiet"
            aria-label={t('Dismiss the one of {when}', { when })}
            busy={dismiss.isPending}
            onClick={() => dismiss.mutate()}
          >
            {t('Dismiss')}
          </Button>
        </>
      )}
    </Item>
  );
}

/** The missed runs that are for a person to decide. */
export function OfferedRuns({ schedule: { id, right } }: { schedule: Schedule }): ReactNode {
  const runs = useAll(routes.listRuns, { params: { id }, query: { backlog: 'offered' } }, LIVE);
  return (
    <Loaded query={runs}>
      {(all) => (
        <ul className="items">
          {all.map((run) => (
            <OfferedRun key={run.id} run={run} mayDecide={right !== 'read'} />
          ))}
        </ul>
      )}
    </Loaded>
  );
}
