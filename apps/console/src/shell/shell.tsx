import { Compass } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useEffect, useState } from 'react';
import { Link, Redirect, Route, Switch, useLocation, useSearch } from 'wouter';
import { z } from 'zod';
import { useLiveLists } from '../api/live-lists.ts';
import { NewSessionPage } from '../chat/new-session.tsx';
import { SessionPage } from '../chat/session-page.tsx';
import { InboxPage } from '../inbox/inbox.tsx';
import { usePersistedStore } from '../persisted.ts';
import { useStore } from '../store.ts';
import { Empty } from '../ui/card.tsx';
import { isOverlaid } from '../ui/dialog.tsx';
import { isTyping, useKeys } from '../ui/keys.ts';
import { leaveFor } from '../ui/leaving.ts';
import { Boundary } from '../ui/problem.tsx';
import { t } from '../words/t.ts';
import { drawer, TopBar } from './page.tsx';
import { Palette } from './palette.tsx';
import { Shortcuts } from './shortcuts.tsx';
import { type Overlay, Sidebar } from './sidebar.tsx';

const KnowledgePage = lazy(() => import('../knowledge/knowledge.tsx'));
const MemoryPage = lazy(() => import('../memory/memory.tsx'));
const SchedulesPage = lazy(() => import('../schedules/schedules.tsx'));
const SettingsPage = lazy(() => import('../settings/settings.tsx'));
const UsagePage = lazy(() => import('../usage/usage.tsx'));
const WelcomePage = lazy(() => import('../welcome/welcome.tsx'));

const PagePath = z.string().regex(/^\/(new|inbox|schedules|memory|knowledge|usage|sessions|settings)\b/);
const LastPagePath = PagePath.catch('/new');

export function Shell(): ReactNode {
  const [path] = useLocation();
  const search = useSearch();
  const [overlay, setOverlay] = useState<Overlay>();
  const isDrawerOpen = useStore(drawer);
  const lastPlace = usePersistedStore('place', LastPagePath);
  useLiveLists();

  // biome-ignore lint/correctness/useExhaustiveDependencies: `search` says when, but wouter has decoded it.
  useEffect(() => {
    drawer.set(false);
    if (PagePath.safeParse(path).success) lastPlace.set(location.pathname + location.search);
  }, [path, search, lastPlace]);

  useKeys((event) => {
    const key = event.key?.toLowerCase();
    const hasMod = event.metaKey || event.ctrlKey;
    if (isOverlaid()) return;
    if (key === 'escape') return drawer.set(false);
    if (hasMod && key === 'k' && !event.shiftKey) setOverlay('palette');
    else if (hasMod && key === 'o' && event.shiftKey) void leaveFor('/new');
    else if ((hasMod && key === '/') || (key === '?' && !isTyping(event))) setOverlay('shortcuts');
    else return;
    event.preventDefault();
  });

  return (
    <div className="shell" data-drawer={isDrawerOpen}>
      <a className="skip button plain" href="#page">
        {t('Skip to the page')}
      </a>
      <Sidebar onOpen={setOverlay} />
      {isDrawerOpen && (
        <button type="button" className="scrim on-phone" aria-label={t('Close')} onClick={() => drawer.set(false)} />
      )}
      <main id="page" tabIndex={-1}>
        <Boundary key={path.split('/')[1]}>
          <Suspense>
            <Switch>
              <Route path={/^\/(sign-in)?$/}>
                <Redirect to={lastPlace.get()} replace />
              </Route>
              <Route path="/new">
                <NewSessionPage />
              </Route>
              <Route path="/sessions/:id">{({ id }) => <SessionPage key={id} id={id} />}</Route>
              <Route path="/inbox">
                <InboxPage />
              </Route>
              <Route path="/schedules/*?">
                <SchedulesPage />
              </Route>
              <Route path="/memory">
                <MemoryPage />
              </Route>
              <Route path="/knowledge/*?">
                <KnowledgePage />
              </Route>
              <Route path="/usage">
                <UsagePage />
              </Route>
              <Route path="/welcome">
                <WelcomePage />
              </Route>
              <Route path="/settings/*?">
                <SettingsPage />
              </Route>
              <Route>
                <TopBar title={t('Not found')} />
                <Empty
                  icon={Compass}
                  action={
                    <Link className="button plain" href="/new">
                      {t('New session')}
                    </Link>
                  }
                >
                  {t('There is no page at this address.')}
                </Empty>
              </Route>
            </Switch>
          </Suspense>
        </Boundary>
      </main>
      {overlay === 'palette' && <Palette onClose={() => setOverlay(undefined)} />}
      {overlay === 'shortcuts' && <Shortcuts onClose={() => setOverlay(undefined)} />}
    </div>
  );
}
