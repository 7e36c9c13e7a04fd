import { type Notification, routes } from '@muster/api';
import { useEffect } from 'react';
import { client, refresh } from '../api/cache.ts';
import { useNotifications } from '../api/lists.ts';

/** The reader's turns that have failed, and that they have not looked at. */
export const useFailures = (): Notification[] =>
  useNotifications().data?.filter(({ type }) => type === 'turn.failed') ?? [];

/** A failure that is on the screen needs no place in the inbox. */
export function useDismissFailure(sessionId: string, isOnScreen: boolean): void {
  const id = useFailures().find(({ data }) => data.sessionId === sessionId)?.id;
  useEffect(() => {
    if (!id || !isOnScreen) return;
    client.call(routes.dismissNotification, { params: { id } }).then(
      () => refresh(routes.listNotifications),
      () => {
        // It stays in the inbox, where it can be dismissed.
      },
    );
  }, [id, isOnScreen]);
}
