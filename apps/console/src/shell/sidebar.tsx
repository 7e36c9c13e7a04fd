import { routes } from '@muster/api';
import {
  Brain,
  CalendarClock,
  ChartColumn,
  Inbox,
  Keyboard,
  KeyRound,
  Library,
  LogOut,
  Search,
  Settings,
  SquarePen,
} from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link, useLocation } from 'wouter';
import { client } from '../api/cache.ts';
import { useAction } from '../api/hooks.ts';
import { useInbox, useNotifications, useProposals, useUnknownCalls } from '../api/lists.ts';
import { useMe } from '../api/me.ts';
import { dropBytesOf } from '../chat/draft-bytes.ts';
import { useFailures } from '../inbox/failures.ts';
import { clearPersisted } from '../persisted.ts';
import { confirm } from '../ui/confirm.tsx';
import { MOD } from '../ui/keys.ts';
import { leaveFor } from '../ui/leaving.ts';
import { Menu } from '../ui/menu.tsx';
import { Boundary } from '../ui/problem.tsx';
import { roleName } from '../words/names.ts';
import { t } from '../words/t.ts';
import { hasUnseenFailure, waitingCount } from './page.tsx';
import { SessionList } from './session-list.tsx';

export type Overlay = 'palette' | 'shortcuts';

export function NavLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  const [path] = useLocation();
  return (
    <Link className="nav-link" href={href} aria-current={path.startsWith(href) ? 'page' : undefined}>
      {children}
    </Link>
  );
}

export function Sidebar({ onOpen }: { onOpen(overlay: Overlay): void }): ReactNode {
  const me = useMe();
  const waiting = [useInbox(), useUnknownCalls(), useNotifications(), useProposals()].reduce(
    (sum, { data }) => sum + (data?.length ?? 0),
    0,
  );
  useEffect(() => {
    waitingCount.set(waiting);
    return () => waitingCount.set(0);
  }, [waiting]);

  const hasFailure = useFailures().length > 0;
  useEffect(() => {
    hasUnseenFailure.set(hasFailure);
    return () => hasUnseenFailure.set(false);
  }, [hasFailure]);

  const hasNoWayBack = !me.hasPassword && !me.usesSso;
  const signOut = useAction(async () => {
    const question = {
      title: t('Sign out?'),
      text: t('You have no password yet, so you will need a new link to sign in again.'),
      action: t('Sign out'),
    };
    if (hasNoWayBack && !(await confirm(question))) return;
    await client.call(routes.signOut, {});
    clearPersisted(me.id);
    await dropBytesOf(me.id);
    location.assign('/');
  });

  return (
    <nav className="sidebar" aria-label={t('Sessions')}>
      <div className="brand">
        <img src="/icon.svg" alt="" width={22} height={22} />
        Muster
      </div>
      {me.role !== 'viewer' && (
        <NavLink href="/new">
          <SquarePen />
          {t('New session')}
        </NavLink>
      )}
      <button type="button" className="nav-link" onClick={() => onOpen('palette')}>
        <Search />
        <span className="grow">{t('Search')}</span>
        <kbd className="off-phone">{MOD} K</kbd>
      </button>
      <NavLink href="/inbox">
        <Inbox />
        <span className="grow">{t('Inbox')}</span>
        {waiting > 0 && <span className="count">{waiting}</span>}
      </NavLink>
      <NavLink href="/schedules">
        <CalendarClock />
        {t('Schedules')}
      </NavLink>
      <NavLink href="/memory">
        <Brain />
        {t('Memory')}
      </NavLink>
      <NavLink href="/knowledge">
        <Library />
        {t('Knowledge')}
      </NavLink>
      <NavLink href="/usage">
        <ChartColumn />
        {t('Usage')}
      </NavLink>
      <Boundary>
        <SessionList />
      </Boundary>
      {hasNoWayBack && (
        <Link className="nav-link nudge" href="/settings/account">
          <KeyRound />
          {t('Set a password')}
        </Link>
      )}
      <NavLink href="/settings">
        <Settings />
        {t('Settings')}
      </NavLink>
      <Menu
        align="start"
        trigger={
          <button type="button" className="nav-link">
            <span className="avatar" aria-hidden>
              {[...me.name][0]}
            </span>
            <span className="grow clipped">{me.name}</span>
            <span className="muted small">{roleName(me.role)}</span>
          </button>
        }
        items={[
          { label: t('Account'), icon: KeyRound, run: () => leaveFor('/settings/account') },
          { label: t('Keyboard shortcuts'), icon: Keyboard, run: () => onOpen('shortcuts') },
          { label: t('Sign out'), icon: LogOut, run: () => signOut.mutate() },
        ]}
      />
    </nav>
  );
}
