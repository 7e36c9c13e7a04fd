import { Day, Id, routes, type Totals, type UsageFilter, type UsageReport } from '@muster/api';
import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'wouter';
import { z } from 'zod';
import { useApi } from '../api/hooks.ts';
import { useUsers, useWorkspaces } from '../api/lists.ts';
import { useIsAdmin } from '../api/me.ts';
import { usePersisted } from '../persisted.ts';
import { TopBar } from '../shell/page.tsx';
import { FOCUSABLE_SCROLLER } from '../text/code.tsx';
import { Loaded } from '../ui/card.tsx';
import { BareSelect } from '../ui/form.tsx';
import { compact, costText } from '../words/format.ts';
import { t } from '../words/t.ts';
import { ModelCalls } from './calls.tsx';
import { timeTaken } from './cells.tsx';
import { Heatmap, Trend } from './charts.tsx';
import { percent, tokensOf, unpricedText } from './measures.ts';
import { PullRequests } from './pull-requests.tsx';
import { Breakdown, ModelTokens, ToolCalls } from './tables.tsx';

const WINDOWS = ['7', '30', '90', '365'];

const Period = z.object({ window: z.string(), from: z.string(), to: z.string() }).partial().catch({});

const windowOf = (search: URLSearchParams): string =>
  [...WINDOWS, 'all', 'dates'].find((one) => one === search.get('window')) ?? '30';

/** The address holds the filter, so that a view can be sent to a colleague. */
function filterOf(search: URLSearchParams): UsageFilter {
  const chosen = windowOf(search);
  const dayOf = (name: string) => Day.safeParse(search.get(name)).data;
  return {
    ...(chosen === 'dates' ? { from: dayOf('from'), to: dayOf('to') } : { days: Number(chosen) || undefined }),
    userId: Id.safeParse(search.get('user')).data,
    workspaceId: Id.safeParse(search.get('workspace')).data,
  };
}

/** An address that names no period stands for the one that was last chosen in this browser. */
function useSearch(): [search: URLSearchParams, choose: (name: string, value: string) => void] {
  const [address, setAddress] = useSearchParams();
  const [remembered, remember] = usePersisted('usage period', Period);
  const search = { ...(!address.has('window') && remembered), ...Object.fromEntries(address) };
  function choose(name: string, value: string): void {
    const chosen = { window: windowOf(new URLSearchParams(search)), ...search, [name]: value };
    if (name in Period.unwrap().shape) remember(Period.parse(chosen));
    setAddress(chosen, { replace: true });
  }
  return [new URLSearchParams(search), choose];
}

function Filters(): ReactNode {
  const [search, choose] = useSearch();
  const users = useUsers().data ?? [];
  const workspaces = useWorkspaces().data ?? [];
  const isAdmin = useIsAdmin();
  const bound = (name: string, label: string) => ({
    'aria-label': label,
    value: name === 'window' ? windowOf(search) : (search.get(name) ?? ''),
    onChange: ({ target }: { target: { value: string } }) => choose(name, target.value),
  });
  const named = (all: { id: string; name: string }[]) => all.map(({ id, name }) => [id, name] as const);
  return (
    <div className="cluster filters">
      <BareSelect
        {...bound('window', t('Period'))}
        options={[
          ...WINDOWS.map((n) => [n, t('Last {n} days', { n })] as const),
          ['all', t('All time')],
          ['dates', t('Chosen dates')],
        ]}
      />
      {windowOf(search) === 'dates' && (
        <>
          <input type="date" {...bound('from', t('First day'))} />
          <input type="date" {...bound('to', t('Last day'))} />
        </>
      )}
      <BareSelect {...bound('workspace', t('Workspace'))} options={[['', t('All workspaces')], ...named(workspaces)]} />
      {isAdmin && <BareSelect {...bound('user', t('User'))} options={[['', t('Everyone')], ...named(users)]} />}
    </div>
  );
}

const Figures = ({ total }: { total: Totals }): ReactNode => (
  <dl className="figures">
    {[
      [t('Cost'), costText(total.costUsd), unpricedText(total)],
      [t('Calls'), compact(total.calls)],
      [t('Tokens'), compact(tokensOf(total.usage))],
      [t('Succeeded'), percent(total.successRate)],
      [t('Mean duration'), timeTaken(total.meanDurationMs)],
      [t('First token'), timeTaken(total.meanFirstTokenMs)],
      [t('Cache hits'), percent(total.cacheHitRate)],
    ].map(([name, figure, caveat]) => (
      <div key={name}>
        <dt className="muted small">{name}</dt>
        <dd>{figure}</dd>
        {caveat && <dd className="warn small">{caveat}</dd>}
      </div>
    ))}
  </dl>
);

const Report = ({ report, filter }: { report: UsageReport; filter: UsageFilter }): ReactNode => (
  <>
    <Figures total={report.total} />
    <Heatmap today={report.today} filter={{ userId: filter.userId, workspaceId: filter.workspaceId }} />
    <PullRequests filter={filter} />
    {report.total.calls ? (
      <>
        <Trend report={report} filter={filter} />
        <Breakdown filter={filter} />
        <ModelTokens filter={filter} />
        <ToolCalls filter={filter} timeZone={report.timeZone} />
        <ModelCalls filter={filter} timeZone={report.timeZone} />
      </>
    ) : (
      <p className="notice">{t('No model was called in this period.')}</p>
    )}
  </>
);

export default function UsagePage(): ReactNode {
  const filter = filterOf(useSearch()[0]);
  const isAdmin = useIsAdmin();
  const query = useApi(routes.getUsage, { query: { ...filter, by: 'model', limit: 1 } });
  const zone = query.data && t('Days as in {zone}', { zone: query.data.timeZone });
  return (
    <>
      <TopBar title={isAdmin ? t('Usage') : t('Your usage')} about={<span className="muted small">{zone}</span>}>
        <Link className="button quiet" href="/settings/budgets">
          {t('Budgets')}
        </Link>
        {isAdmin && (
          <Link className="button quiet" href="/settings/billing">
            {t('Statement')}
          </Link>
        )}
      </TopBar>
      <div className="scrolling" {...FOCUSABLE_SCROLLER}>
        <div className="column stack">
          <Filters />
          <Loaded query={query}>{(report) => <Report report={report} filter={filter} />}</Loaded>
        </div>
      </div>
    </>
  );
}
