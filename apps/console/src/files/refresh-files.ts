import { routes } from '@muster/api';
import { refreshInTurn } from '../api/cache.ts';

const GATHER_MS = 500;

let isDue = false;

/** Has the Files panel read again what it shows, after something that may have written a file. */
export function refreshFiles(): void {
  if (isDue) return;
  isDue = true;
  setTimeout(() => {
    isDue = false;
    refreshInTurn(routes.listFolder, routes.getFile);
  }, GATHER_MS);
}
