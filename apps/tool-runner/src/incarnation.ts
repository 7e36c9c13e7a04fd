import { randomUUID } from 'node:crypto';

/** Names this process. A runner that starts again remembers no call, so it must be another runner. */
export const INCARNATION = randomUUID();
