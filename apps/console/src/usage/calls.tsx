import { type CallOutcome, type ListedModelCall, routes, type UsageFilter } from '@muster/api';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link } from 'wouter';
import { client } from '../api/cache.ts';
import { usePages } from '../api/hooks.ts';
import { useUserName } from '../api/lists.ts';
import { useAppearance } from '../appearance.ts';
import { Card, Loaded, More } from '../ui/card.tsx';
import { Table } from '../ui/table.tsx';
import { compact, costText } from '../words/format.ts';
import { t } from '../words/t.ts';
import { CsvLink, timeTaken } from './cells.tsx';
import { tokensOf } from './measures.ts';

const outcomeName = (outcome: CallOutcome): string =>
  ({ ok: t('Succeeded'), error: t('Failed'), cancelled: t('Stopped'), unknown: t('Outcome unknown') })[outcome];

export function ModelCalls({ filter, timeZone }: { filter: UsageFilter; timeZone: string }): ReactNode {
  const calls = usePages(routes.listModelCalls, { query: { ...filter, order: 'newest', limit: 50 } });
  const nameOf = useUserName();
  const [{ language }] = useAppearance();
  const end = useRef<HTMLDivElement>(null);
  const { fetchNextPage } = calls;
  const wantsMore = calls.hasNextPage && !calls.isFetching && !calls.isError;

  useEffect(() => {
    const observer = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && fetchNextPage());
    if (wantsMore && end.current) observer.observe(end.current);
    return () => observer.disconnect();
  }, [wantsMore, fetchNextPage]);

  const clock = new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeStyle: 'short', timeZone });
  function when({ startedAt, sessionId, turnId, canOpenSession }: ListedModelCall): ReactNode {
    const time = clock.format(new Date(startedAt));
    return canOpenSession ? <Link href={`/sessions/${sessionId}?turn=${turnId}`}>{time}</Link> : time;
  }

  return (
    <Card title={t('Model calls')} actions={<CsvLink href={client.urlOf(routes.exportUsage, { query: filter })} />}>
      <Loaded query={calls}>
        {(rows) => (
          <Table
            label={t('Model calls')}
            rows={rows}
            keyOf={({ id }) => id}
            words={4}
            columns={[
              [t('Time'), when],
              [t('User'), ({ userId }) => nameOf(userId)],
              [t('Model'), ({ provider, model }) => `${provider}/${model}`],
              [t('Outcome'), ({ outcome }) => outcomeName(outcome)],
              [t('Tokens'), ({ usage }) => (usage ? compact(tokensOf(usage)) : '–')],
              [t('Duration'), ({ durationMs }) => timeTaken(durationMs)],
              [t('Cost'), ({ costUsd, estimated }) => `${estimated && costUsd ? '≈' : ''}${costText(costUsd)}`],
            ]}
          />
        )}
      </Loaded>
      <div ref={end}>
        <More query={calls} />
      </div>
    </Card>
  );
}
