import { type Db, notify } from '@muster/db';
import { sql } from 'kysely';

/** For the turn's sender alone. It holds nothing that was said, since it outlives the session. */
export const notifyOfFailure = (
  db: Db,
  data: Record<'sessionId' | 'turnId' | 'userId' | 'code', string>,
): Promise<void> =>
  notify(db, {
    key: `turn.failed ${data.turnId}`,
    type: 'turn.failed',
    text: `A turn of yours failed with ${data.code}.`,
    page: `/sessions/${data.sessionId}`,
    data,
    people: sql`users.id = ${data.userId}`,
    webhooks: sql`false`,
  });
