import { randomUUIDv7 } from 'node:crypto';
import type { AuditEntry, Page, PageRequest } from '@muster/contracts';
import type { Masker } from '@muster/secrets';
import { sql } from 'kysely';
import type { Db } from '../database.ts';
import { byId, LAST_ID, toPage } from '../paging.ts';
import { namesIn } from './audit-names.ts';
import { auditedDetails } from './private-text.ts';

type NewEntry = Omit<AuditEntry, 'id' | 'createdAt' | 'about' | 'refusal'> & Partial<Pick<AuditEntry, 'refusal'>>;

/** Returns the entry's id. */
export async function addAuditEntry(db: Db, entry: NewEntry, masker?: Masker): Promise<string> {
  const id = randomUUIDv7();
  const stored = (fields: Record<string, unknown>): string => JSON.stringify(masker?.maskAll(fields) ?? fields);
  const details = stored(await auditedDetails(db, entry.action, entry.details));
  const about = stored(await namesIn(db, entry.details));
  await db
    .insertInto('audit')
    .values({ ...entry, id, details, about })
    .execute();
  return id;
}

export async function settleAuditEntry(
  db: Db,
  id: string,
  end: Pick<AuditEntry, 'outcome'> & { target?: string; refusal?: string },
): Promise<void> {
  await db.updateTable('audit').set(end).where('id', '=', id).execute();
}

/** Takes back the entry of a request that is still under way. */
export async function withdrawAuditEntry(db: Db, id: string): Promise<void> {
  await sql`select withdraw_audit_entry(${id})`.execute(db);
}

export async function listAudit(
  db: Db,
  { limit, cursor = LAST_ID, userId, action }: PageRequest & { userId?: string; action?: string },
): Promise<Page<AuditEntry>> {
  const rows = await db
    .selectFrom('audit')
    .selectAll()
    .where((eb) => eb.and({ userId, action }))
    .where('id', '<', cursor)
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  return toPage(
    rows.map((row) => ({ ...row, details: JSON.parse(row.details), about: JSON.parse(row.about) })),
    limit,
    byId,
  );
}
