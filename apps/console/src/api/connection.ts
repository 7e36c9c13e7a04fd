import { ApiError, ConnectionError } from '@muster/client';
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
