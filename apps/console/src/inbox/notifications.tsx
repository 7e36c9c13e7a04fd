import { routes } from '@muster/contracts';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { client } from '../api/cache.ts';
import { useAction } from '../api/hooks.ts';
import { useNotifications } from '../api/lists.ts';
import { IconButton } from '../ui/button.tsx';
import { ago } from '../words/format.ts';
import { t } from '../words/t.ts';

export function Notifications(): ReactNode {
  const notifications = useNotifications().data ?? [];
  const dismiss = useAction((id: string) => client.call(routes.dismissNotification, { params: { id } }));
  return notifications.map(({ id, text, page, createdAt }) => (
    <li key={id} className="notice">
      <p>
        <Link href={page}>{text}</Link>
      </p>
      <span className="muted small">{ago(createdAt)}</span>
      <IconButton icon={X} label={t('Dismiss')} onClick={() => dismiss.mutate(id)} />
    </li>
  ));
}
