import type { Page, User } from '@muster/contracts';
import { type Db, sessionsFor } from '@muster/db';

/** The ledger's rows outlive their sessions, and an admin sees those of everyone's private ones. */
export async function markOpenableSessions<Row extends { sessionId: string | null }>(
  db: Db,
  user: User,
  page: Page<Row>,
): Promise<Page<Row & { canOpenSession: boolean }>> {
  const ids = [...new Set(page.items.flatMap(({ sessionId }) => sessionId ?? []))];
  const seen = ids.length ? await sessionsFor(db, user).select('id').where('id', 'in', ids).execute() : [];
  const openable = new Set<string | null>(seen.map(({ id }) => id));
  return { ...page, items: page.items.map((row) => ({ ...row, canOpenSession: openable.has(row.sessionId) })) };
}
