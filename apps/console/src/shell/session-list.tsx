import { routes, type SessionSummary } from '@muster/api';
import { Archive, ListFilter, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useAll, usePages } from '../api/hooks.ts';
import { LIVE, useWorkspaces } from '../api/lists.ts';
import { useMe } from '../api/me.ts';
import { PullRequestIcon } from '../chat/pull-request-state.tsx';
import { SessionMenu, titleOf } from '../chat/session-menu.tsx';
import { useStore } from '../store.ts';
import { IconButton, Spinner } from '../ui/button.tsx';
import { Loaded, More } from '../ui/card.tsx';
import { isOverlaid } from '../ui/dialog.tsx';
import { isTyping, useKeys } from '../ui/keys.ts';
import { leaveFor } from '../ui/leaving.ts';
import { Menu } from '../ui/menu.tsx';
import { ago } from '../words/format.ts';
import { t } from '../words/t.ts';
import { useSessionFilter } from './session-filter.ts';

function Row({ session }: { session: SessionSummary }): ReactNode {
  const [path] = useLocation();
  const me = useMe();
  const href = `/sessions/${session.id}`;
  return (
    <li className={`session ${session.status}`}>
      <Link className="nav-link" href={href} title={titleOf(session)} aria-current={path === href ? 'page' : undefined}>
        <span className="grow clipped">{titleOf(session)}</span>
        {session.pullRequest && <PullRequestIcon pull={session.pullRequest} />}
        {session.userId !== me.id && <Users className="muted" aria-label={t('Shared')} />}
        {session.status === 'waiting' && <span className="badge warn">{t('Waiting')}</span>}
        {session.status === 'running' && (
          <span role="img" aria-label={t('Running')}>
            <Spinner />
          </span>
        )}
        {session.hasFailed && <span className="badge bad">{t('Failed')}</span>}
        {session.status === 'idle' && !session.hasFailed && (
          <span className="muted small when">{ago(session.activeAt)}</span>
        )}
      </Link>
      <SessionMenu session={session} />
    </li>
  );
}

const Rows = ({ sessions }: { sessions: SessionSummary[] }): ReactNode => (
  <ul>
    {sessions.map((session) => (
      <Row key={session.id} session={session} />
    ))}
  </ul>
);

export function SessionList(): ReactNode {
  const [path] = useLocation();
  const filter = useSessionFilter();
  const { archived, workspaceId } = useStore(filter);
  const workspaces = useWorkspaces().data ?? [];
  const workspace = workspaces.find(({ id }) => id === workspaceId);
  const query = { archived, workspaceId: workspace?.id, order: 'active' } as const;
  const pinned = useAll(routes.listSessions, { query: { ...query, pinned: true } }, LIVE).data ?? [];
  // Runs would crowd out all else. They are in their schedule's history.
  const others = usePages(
    routes.listSessions,
    { query: { ...query, pinned: false, scheduled: false, limit: 50 } },
    LIVE,
  );

  useKeys((event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    // On a Mac these keys also move through a text.
    const isWriting = isTyping(event) && event.target instanceof HTMLTextAreaElement && event.target.value !== '';
    if (!step || !event.altKey || isWriting || isOverlaid()) return;
    event.preventDefault();
    const all = [...pinned, ...(others.data ?? [])];
    const next = all[all.findIndex(({ id }) => path.endsWith(id)) + step];
    if (next) void leaveFor(`/sessions/${next.id}`);
  });

  return (
    <div className="session-list">
      {pinned.length > 0 && (
        <>
          <h2>{t('Pinned')}</h2>
          <Rows sessions={pinned} />
        </>
      )}
      <div className="cluster unbroken">
        <h2 className="grow clipped">
          {[archived ? t('Archived') : t('Sessions'), workspace?.name].filter(Boolean).join(' · ')}
        </h2>
        <Menu
          trigger={<IconButton icon={ListFilter} label={t('Filter the sessions')} />}
          items={[
            {
              label: t('Archived'),
              icon: Archive,
              isChosen: archived,
              run: () => filter.set({ workspaceId, archived: !archived }),
            },
            { label: t('All workspaces'), isChosen: !workspace, run: () => filter.set({ archived }) },
            ...workspaces.map(({ id, name }) => ({
              label: name,
              isChosen: id === workspaceId,
              run: () => filter.set({ archived, workspaceId: id }),
            })),
          ]}
        />
      </div>
      <Loaded query={others}>
        {(sessions) =>
          sessions.length ? (
            <Rows sessions={sessions} />
          ) : (
            <p className="muted small hint">
              {archived
                ? t('Sessions that you archive wait here.')
                : t('Your sessions will be here, with those that others share.')}
            </p>
          )
        }
      </Loaded>
      <More query={others} />
    </div>
  );
}
