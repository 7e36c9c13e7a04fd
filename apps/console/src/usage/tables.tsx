import { type Grouping, routes, type Usage, type UsageFilter, type UsageGroup } from '@muster/api';
import { type ReactNode, useState } from 'react';
import { client } from '../api/cache.ts';
import { useApi, usePages } from '../api/hooks.ts';
import { Card, Empty, Loaded, More } from '../ui/card.tsx';
import { BareSelect, optionsOf } from '../ui/form.tsx';
import { Table } from '../ui/table.tsx';
import { compact } from '../words/format.ts';
import { t } from '../words/t.ts';
import { CacheHits, Cost, CsvLink, Meter, timeTaken } from './cells.tsx';
import { percent, tokensOf } from './measures.ts';
import { ToolCallRows } from './tool-call-rows.tsx';

const GROUPINGS = ['model', 'user', 'workspace', 'schedule', 'day'] as const;

const groupingName = (by: Grouping): string =>
  ({ model: t('Model'), user: t('User'), workspace: t('Workspace'), schedule: t('Schedule'), day: t('Day') })[by];

const nameOf = ({ key, name }: UsageGroup): string => name ?? key ?? t('None');

export function Breakdown({ filter }: { filter: UsageFilter }): ReactNode {
  const [by, setBy] = useState<Grouping>('model');
  const groups = usePages(routes.getUsage, { query: { ...filter, by, limit: 20 } });
  return (
    <Card
      title={t('Who spent what')}
      actions={
        <>
          <BareSelect
            aria-label={t('Grouped by')}
            value={by}
            options={optionsOf(GROUPINGS, groupingName)}
            onChange={({ target }) => setBy(GROUPINGS[target.selectedIndex] ?? 'model')}
          />
          <CsvLink href={client.urlOf(routes.exportUsage, { query: { ...filter, table: by } })} />
        </>
      }
    >
      <Loaded query={groups}>
        {(rows) => (
          <Table
            label={t('Who spent what')}
            rows={rows}
            keyOf={({ key }) => key ?? ''}
            columns={[
              [groupingName(by), nameOf],
              [t('Calls'), ({ calls }) => compact(calls)],
              [t('Tokens'), ({ usage }) => compact(tokensOf(usage))],
              [t('Succeeded'), ({ successRate }) => percent(successRate)],
              [t('Cache hits'), (group) => <CacheHits key="hits" of={group} />],
              [t('Cost'), (group) => <Cost key="cost" of={group} />],
              [t('Share of all'), ({ share }) => [percent(share), <Meter key="meter" share={share} />]],
            ]}
          />
        )}
      </Loaded>
      <More query={groups} />
    </Card>
  );
}

export function ModelTokens({ filter }: { filter: UsageFilter }): ReactNode {
  const models = usePages(routes.getUsage, { query: { ...filter, by: 'model', limit: 20 } });
  const count = (kind: keyof Usage) => (group: UsageGroup) => compact(group.usage[kind]);
  return (
    <Card title={t('Tokens and speed by model')}>
      <Loaded query={models}>
        {(rows) => (
          <Table
            label={t('Tokens and speed by model')}
            rows={rows}
            keyOf={({ key }) => key ?? ''}
            columns={[
              [t('Model'), nameOf],
              [t('Input'), count('input')],
              [t('Cache reads'), count('cacheRead')],
              [t('Cache writes'), count('cacheWrite')],
              [t('Output'), count('output')],
              [t('Reasoning'), count('reasoning')],
              [t('Mean duration'), ({ meanDurationMs }) => timeTaken(meanDurationMs)],
            ]}
          />
        )}
      </Loaded>
      <More query={models} />
    </Card>
  );
}

export function ToolCalls({ filter, timeZone }: { filter: UsageFilter; timeZone: string }): ReactNode {
  const [view, setView] = useState('totals');
  return (
    <Card
      title={t('Tool calls')}
      actions={
        <>
          <BareSelect
            aria-label={t('Tool calls shown')}
            value={view}
            options={[
              ['totals', t('By tool')],
              ['rows', t('One by one')],
            ]}
            onChange={({ target }) => setView(target.value)}
          />
          {view === 'totals' && (
            <CsvLink href={client.urlOf(routes.exportUsage, { query: { ...filter, table: 'tool' } })} />
          )}
        </>
      }
    >
      {view === 'totals' ? <ToolTotals filter={filter} /> : <ToolCallRows filter={filter} timeZone={timeZone} />}
    </Card>
  );
}

function ToolTotals({ filter }: { filter: UsageFilter }): ReactNode {
  const tools = useApi(routes.getToolUsage, { query: filter });
  return (
    <Loaded query={tools}>
      {({ items }) =>
        items.length ? (
          <Table
            label={t('Tool calls')}
            rows={items}
            keyOf={({ tool }) => tool}
            columns={[
              [t('Tool'), ({ tool }) => tool],
              [t('Calls'), ({ calls }) => compact(calls)],
              [t('Succeeded'), ({ okCalls, calls }) => percent(okCalls / calls)],
              [t('Asked a person'), ({ askedCalls }) => compact(askedCalls)],
              [t('Refused'), ({ deniedCalls }) => compact(deniedCalls)],
              [t('Mean duration'), ({ meanDurationMs }) => timeTaken(meanDurationMs)],
            ]}
          />
        ) : (
          <Empty>{t('No calls')}</Empty>
        )
      }
    </Loaded>
  );
}
