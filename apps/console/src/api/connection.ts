import { ApiError, ConnectionError } from '@muster/client';
import { useEffect, useEffectEvent, useState } from 'react';
import { Store } from '../store.ts';

export const isUnreachable = (error: unknown): boolean =>
  error instanceof ConnectionError ||
  (error instanceof ApiError && error.problem.code === 'http_error' && error.problem.status >= 502);

/** How often the server has been reached again after it could not be. */
export const reconnects = new Store(0);

let isDown = false;

export function noteConnection(isUp: boolean): void {
  if (isUp && isDown) reconnects.set(reconnects.get() + 1);
  isDown = !isUp;
}

export function useOnReconnect(listener: () => void): void {
  const onReconnect = useEffectEvent(listener);
  useEffect(() => reconnects.subscribe(() => onReconnect()), []);
}

/** Whether the error says that the server cannot be reached, and it has been reached since. */
export function useIsBack(error: unknown): boolean {
  const [outlived, setOutlived] = useState<unknown>();
  useOnReconnect(() => setOutlived(error));
  return error === outlived && isUnreachable(error);
}
