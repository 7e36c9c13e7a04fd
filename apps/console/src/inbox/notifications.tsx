import { AccessWay, NewSchedule, type Notification, PauseCause, RunCause, routes, type Schedule } from '@muster/api';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { client } from '../api/cache.ts';
import { useAction, useApi } from '../api/hooks.ts';
import { useNotifications, useSchedule } from '../api/lists.ts';
import { titleOf } from '../chat/session-menu.tsx';
import { OfferedRuns } from '../schedules/runs/offered.tsx';
import { IconButton } from '../ui/button.tsx';
import { expiryWords } from '../words/expiry.ts';
import { explain, serverText } from '../words/explain.ts';
import { ago } from '../words/format.ts';
import { followWords } from '../words/pull-requests.ts';
import { pauseReason, runReason } from '../words/schedules.ts';
import { t } from '../words/t.ts';

const OF_SCHEDULES: Notification['type'][] = ['run.failed', 'run.missed', 'schedule.paused'];

/** In the reader's language, from what the server's English was made of. */
function wordsOf({ type, text, data }: Notification, { name }: Schedule): [headline: string, detail?: string | null] {
  switch (type) {
    case 'run.failed':
      return [
        data.status === 'blocked'
          ? t('A run of “{name}” was blocked', { name })
          : t('A run of “{name}” failed', { name }),
        runReason({ cause: RunCause.safeParse(data.cause).data ?? null, reason: data.reason ?? null }),
      ];
    case 'run.missed': {
      const n = Number(data.total);
      const fates = {
        none: n > 2 ? t('You can run or dismiss the latest two. Its history has them all.') : undefined,
        latest: t('It is set to make up the latest.'),
        all: t('It is set to make them up, 20 at most.'),
      };
      return [
        n === 1 ? t('“{name}” missed a run', { name }) : t('“{name}” missed {n} runs', { name, n }),
        fates[NewSchedule.shape.catchUp.catch('none').parse(data.catchUp)],
      ];
    }
    case 'schedule.paused':
      return [t('“{name}” has been paused', { name }), pauseReason(PauseCause.catch('person').parse(data.cause))];
    default:
      return [text];
  }
}

function accessWords({ text, data }: Notification): string {
  const by = data.by ?? '';
  const ways = {
    token: t('{by} made an API token for your account. Whoever has it can open your private sessions.', { by }),
    link: t(
      '{by} made a sign-in link for your account. Whoever uses it can open your private sessions and set your password.',
      { by },
    ),
    email: t('{by} changed your email address. Whoever has the new one can reach your account by single sign-on.', {
      by,
    }),
    sso: t('Your account can now be reached by single sign-on at {by}.', { by }),
  };
  const way = AccessWay.safeParse(data.way).data;
  return way ? ways[way] : text;
}

/** The notification itself holds nothing of the session. */
function useFailureWords({ type, data }: Notification): [headline: string, detail?: string] | undefined {
  const enabled = type === 'turn.failed';
  const session = useApi(routes.getSession, { params: { id: data.sessionId ?? '' } }, { enabled }).data;
  const error = useApi(routes.getTurn, { params: { id: data.turnId ?? '' } }, { enabled }).data?.error;
  if (!enabled) return undefined;
  return [
    session ? t('A turn failed in “{title}”', { title: titleOf(session) }) : t('A turn failed'),
    error ? explain(error) : undefined,
  ];
}

function Notice({ notification }: { notification: Notification }): ReactNode {
  const { id, type, text, page, data, createdAt } = notification;
  const schedule = useSchedule(OF_SCHEDULES.includes(type) ? data.scheduleId : null);
  const failure = useFailureWords(notification);
  const [headline, detail] = schedule
    ? wordsOf(notification, schedule)
    : (failure ??
      expiryWords(notification) ??
      followWords(notification) ?? [type === 'account.access' ? accessWords(notification) : serverText(text)]);
  const dismiss = useAction(() => client.call(routes.dismissNotification, { params: { id } }));
  return (
    <li className="notification">
      <div className="notice">
        <p>
          <Link href={page}>{headline}</Link>
          {detail && <small>{detail}</small>}
        </p>
        <span className="muted small when">{ago(createdAt)}</span>
        <IconButton icon={X} label={t('Dismiss')} onClick={() => dismiss.mutate()} />
      </div>
      {type === 'run.missed' && schedule && <OfferedRuns schedule={schedule} />}
    </li>
  );
}

export const Notifications = (): ReactNode =>
  useNotifications().data?.map((notification) => <Notice key={notification.id} notification={notification} />);
