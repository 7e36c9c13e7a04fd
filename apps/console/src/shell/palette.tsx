import { routes, type SessionSummary } from '@muster/api';
import {
  Archive,
  Brain,
  CalendarClock,
  CalendarPlus,
  ChartColumn,
  Inbox,
  Library,
  MessageSquare,
  Monitor,
  Moon,
  SquarePen,
  Sun,
  Webhook,
} from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { usePages } from '../api/hooks.ts';
import { useWorkspaces } from '../api/lists.ts';
import { useIsAdmin } from '../api/me.ts';
import { useAppearance } from '../appearance.ts';
import { titleOf } from '../chat/session-menu.tsx';
import { settingsSections } from '../settings/sections.ts';
import { Empty } from '../ui/card.tsx';
import { leaveFor } from '../ui/leaving.ts';
import { hasWords, Picker } from '../ui/picker.tsx';
import { Problem } from '../ui/problem.tsx';
import { ago } from '../words/format.ts';
import { t } from '../words/t.ts';

const TYPING_MS = 150;

const linkTo = ({ id, match }: SessionSummary): string =>
  `/sessions/${id}${match ? `?turn=${match.turnId}&at=${match.callId ?? match.seq}` : ''}`;

/** Finds sessions by what was said in them, and pages by their names. */
export function Palette({ onClose }: { onClose(): void }): ReactNode {
  const [, changeLooks] = useAppearance();
  const isAdmin = useIsAdmin();
  const [search, setSearch] = useState('');
  const [q, setQ] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setQ(search.replace(/\s+/g, ' ').trim()), TYPING_MS);
    return () => clearTimeout(timer);
  }, [search]);
  const found = usePages(
    routes.listSessions,
    { query: { q: q || undefined, scheduled: q ? undefined : false, order: 'active', limit: q ? 30 : 6 } },
    { keepsPlace: true },
  );
  const workspaces = useWorkspaces().data;
  const isCurrent = q === search.replace(/\s+/g, ' ').trim() && !found.isPlaceholderData;

  // Enter must not open a session that was found for earlier words.
  const sessions = (found.data ?? [])
    .filter((session) => isCurrent || hasWords(`${session.title} ${session.excerpt}`, search))
    .map((session) => ({
      id: session.id,
      icon: session.archived ? Archive : MessageSquare,
      label: titleOf(session),
      detail: session.excerpt === session.title ? undefined : session.excerpt,
      aside: [workspaces?.find(({ id }) => id === session.workspaceId)?.name, ago(session.activeAt)]
        .filter(Boolean)
        .join(' · '),
      run: () => leaveFor(linkTo(session)),
    }));
  const commands = [
    { icon: SquarePen, label: t('New session'), run: () => leaveFor('/new') },
    { icon: Inbox, label: t('Inbox'), run: () => leaveFor('/inbox') },
    { icon: CalendarClock, label: t('Schedules'), run: () => leaveFor('/schedules') },
    { icon: CalendarPlus, label: t('New schedule'), run: () => leaveFor('/schedules/new') },
    { icon: Webhook, label: t('New trigger'), run: () => leaveFor('/schedules/new?kind=webhook') },
    { icon: Brain, label: t('Memory'), run: () => leaveFor('/memory') },
    { icon: Library, label: t('Knowledge'), run: () => leaveFor('/knowledge') },
    { icon: ChartColumn, label: t('Usage'), run: () => leaveFor('/usage') },
    ...settingsSections(isAdmin).map(({ icon, title, path }) => ({
      icon,
      label: `${t('Settings')} › ${title}`,
      run: () => leaveFor(path),
    })),
    { icon: Sun, label: `${t('Theme')} › ${t('Light')}`, run: () => changeLooks({ theme: 'light' }) },
    { icon: Moon, label: `${t('Theme')} › ${t('Dark')}`, run: () => changeLooks({ theme: 'dark' }) },
    { icon: Monitor, label: `${t('Theme')} › ${t('As the system')}`, run: () => changeLooks({ theme: 'system' }) },
  ]
    .filter(({ label }) => hasWords(label, search))
    .map((command) => ({ ...command, id: command.label }));

  const groups = [
    { heading: t('Sessions'), choices: sessions },
    { heading: t('Go to'), choices: commands },
  ];
  return (
    <Picker
      title={t('Search sessions and pages')}
      search={search}
      onSearch={setSearch}
      groups={search ? groups.toReversed() : groups}
      onClose={onClose}
    >
      <Problem error={found.error} onRetry={found.refetch} />
      {isCurrent && found.isSuccess && !sessions.length && !commands.length && (
        <Empty>{t('No session has all of these words. Try fewer.')}</Empty>
      )}
    </Picker>
  );
}
