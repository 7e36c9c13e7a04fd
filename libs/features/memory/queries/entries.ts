import { randomUUIDv7 } from 'node:crypto';
import { Refusal } from '@muster/contracts';
import { atomically, type Db, TEAM } from '@muster/db';
import { addPassages, type IndexPlace, lockIndex, removePassages } from '@muster/features/search/queries';
import { chunksOf } from '@muster/search';
import { sql } from 'kysely';
import type { Consolidation, Memory } from '../contract/memories.ts';
import { MEMORY_LIMITS, type MemoryDraft, type MemoryScope, type MemorySource } from '../contract/values.ts';
import { USUAL_IMPORTANCE } from '../rules/upkeep.ts';
import { gistDigest } from './gists.ts';

/** Where someone stands. Each scope takes what it needs of this. */
export interface MemoryContext {
  userId: string;
  workspaceId: string | null;
  sessionId: string | null;
}

export function memoryIndexOf(kind: MemoryScope, { userId, workspaceId, sessionId }: MemoryContext): IndexPlace {
  const none = { kind, userId: null, workspaceId: null, sessionId: null };
  if (kind === 'team') return { ...none, id: TEAM };
  if (kind === 'personal') return { ...none, id: userId, userId };
  const id = kind === 'session' ? sessionId : workspaceId;
  if (!id) throw new Refusal('invalid_request', `${kind}Id: the scope ${kind} needs one.`);
  return { ...none, id, workspaceId, sessionId: kind === 'session' ? id : null };
}

type MemoryEdits = Partial<Pick<Memory, 'text' | 'kind' | 'importance' | 'pinned' | 'done'>>;

const indexEntry = (
  tx: Db,
  indexId: string,
  { id, text }: Pick<Memory, 'id' | 'text'>,
  userId: string,
): Promise<void> => addPassages(tx, indexId, [{ id, name: '', chunks: [...chunksOf('', text)] }], userId);

const isFull = async (tx: Db, indexId: string): Promise<boolean> =>
  (
    await sql`select from memories where shelf_id = ${indexId} and status = 'active' offset ${MEMORY_LIMITS.inScope - 1} limit 1`.execute(
      tx,
    )
  ).rows.length > 0;

async function lockWithRoom(tx: Db, index: IndexPlace): Promise<void> {
  await lockIndex(tx, index);
  if (await isFull(tx, index.id))
    throw new Refusal('conflict', `This memory has its limit of ${MEMORY_LIMITS.inScope} entries. Clean it up first.`);
}

export function createMemory(
  db: Db,
  index: IndexPlace,
  fields: MemoryEdits & Pick<Memory, 'text' | 'kind'>,
  createdBy: string,
): Promise<string> {
  const id = randomUUIDv7();
  const { text, kind, pinned, importance = USUAL_IMPORTANCE[fields.kind] } = fields;
  const origin = { source: 'person', createdBy, fromSessionId: index.sessionId } as const;
  return atomically(db, async (tx) => {
    await lockWithRoom(tx, index);
    await tx
      .insertInto('memories')
      .values({
        id,
        shelfId: index.id,
        status: 'active',
        text,
        gist: gistDigest(text),
        kind,
        pinned,
        importance,
        ...origin,
      })
      .execute();
    await indexEntry(tx, index.id, { id, text }, createdBy);
    return id;
  });
}

export interface Proposal extends MemoryDraft, MemoryContext {
  source: MemorySource;
  turnId: string;
}

/** `isOwn` is false if the same had been put by another turn. */
export type Proposed = Pick<Memory, 'id' | 'status'> & { isOwn: boolean };

/**
 * Safe to repeat. What stays in its session needs nobody's word. Undefined if there is no room.
 * Without `mayCompare`, it is compared only with what its own turn has put.
 */
export function proposeMemory(db: Db, proposal: Proposal, mayCompare: boolean): Promise<Proposed | undefined> {
  const { scope, kind, text, source, userId, turnId } = proposal;
  const index = memoryIndexOf(scope, proposal);
  const gist = gistDigest(text);
  return atomically(db, async (tx) => {
    await lockIndex(tx, index, scope === 'session');
    const same = await tx
      .selectFrom('memories')
      .select(['id', 'status', 'fromTurnId'])
      .where((eb) => eb.and({ shelfId: index.id, gist, done: false }))
      .where((eb) => eb.or({ status: 'active', createdBy: userId }))
      .$if(!mayCompare, (query) => query.where('fromTurnId', '=', turnId))
      // A person who says it again has changed their mind.
      .where((eb) =>
        eb.or([eb('status', '<>', 'declined'), eb('fromTurnId', '=', turnId), eb.lit(source !== 'phrase')]),
      )
      .orderBy(sql`status = 'declined'`)
      .executeTakeFirst();
    if (same) return { id: same.id, status: same.status, isOwn: same.fromTurnId === turnId };

    const status = scope === 'session' ? 'active' : 'proposed';
    const waiting = tx
      .selectFrom('memories')
      .select('id')
      .where('createdBy', '=', userId)
      .where('status', '=', sql.lit('proposed'));
    if (status === 'proposed' && (await waiting.execute()).length >= MEMORY_LIMITS.waiting) return undefined;
    if (status === 'active' && (await isFull(tx, index.id))) return undefined;
    const id = randomUUIDv7();
    await tx
      .insertInto('memories')
      .values({
        id,
        shelfId: index.id,
        status,
        kind,
        text,
        gist,
        source,
        createdBy: userId,
        fromWorkspaceId: proposal.workspaceId,
        fromSessionId: proposal.sessionId,
        fromTurnId: turnId,
        importance: USUAL_IMPORTANCE[kind],
      })
      .execute();
    if (status === 'active') await indexEntry(tx, index.id, { id, text }, userId);
    return { id, status, isOwn: true };
  });
}

const withGist = (edits: MemoryEdits) => ({ ...edits, gist: edits.text && gistDigest(edits.text) });

export function confirmMemory(
  db: Db,
  id: string,
  index: IndexPlace,
  edits: MemoryEdits,
  userId: string,
): Promise<void> {
  return atomically(db, async (tx) => {
    await lockWithRoom(tx, index);
    const importance = edits.importance ?? (edits.kind && USUAL_IMPORTANCE[edits.kind]);
    const confirmed = await tx
      .updateTable('memories')
      .set({ ...withGist(edits), importance, status: 'active', shelfId: index.id, createdAt: sql`now()` })
      .where((eb) => eb.and({ id, status: 'proposed' }))
      .returning(['id', 'text'])
      .executeTakeFirst();
    if (confirmed) await indexEntry(tx, index.id, confirmed, userId);
  });
}

export async function declineMemory(db: Db, id: string, declinedBy: string): Promise<void> {
  await db
    .updateTable('memories')
    .set({ status: 'declined', declinedBy })
    .where((eb) => eb.and({ id, status: 'proposed' }))
    .execute();
}

export function updateMemory(db: Db, id: string, index: IndexPlace, edits: MemoryEdits, userId: string): Promise<void> {
  return atomically(db, async (tx) => {
    await lockIndex(tx, index);
    const { numUpdatedRows } = await tx
      .updateTable('memories')
      .set({ ...withGist(edits), status: 'active' })
      .where((eb) => eb.and({ id, status: 'active' }))
      .executeTakeFirst();
    if (!numUpdatedRows || !edits.text) return;
    await removePassages(tx, index.id, [id]);
    await indexEntry(tx, index.id, { id, text: edits.text }, userId);
  });
}

/** In the order in which a recall counts its uses, or the two could wait for each other. */
export const lockedMemories = (ids: readonly string[]) =>
  sql<boolean>`id = any(array(select id from memories where id = any(${ids}::uuid[]) order by id for update))`;

export function deleteMemories(db: Db, index: IndexPlace, ids: readonly string[]): Promise<number> {
  return atomically(db, async (tx) => {
    await lockIndex(tx, index);
    const gone = await tx
      .deleteFrom('memories')
      .where(lockedMemories(ids))
      .where('shelfId', '=', index.id)
      .returning('id')
      .execute();
    await removePassages(
      tx,
      index.id,
      gone.map(({ id }) => id),
    );
    return gone.length;
  });
}

/** The index must be locked. What is kept takes over the uses and the standing of its duplicates. */
export async function consolidate(tx: Db, index: IndexPlace, { merged, recognised }: Consolidation): Promise<void> {
  const touched = [
    ...merged.flatMap(({ kept, removed }) => [kept, ...removed]),
    ...recognised.map(({ memory }) => memory),
  ];
  await tx
    .selectFrom('memories')
    .select('id')
    .where(lockedMemories(touched.map(({ id }) => id)))
    .execute();
  for (const { kept, removed } of merged)
    await sql`
      update memories set (uses, completed, failed, last_used_at, importance, pinned) = (
        select sum(uses), sum(completed), sum(failed), max(last_used_at), max(importance), bool_or(pinned)
        from memories where id = any(${[kept, ...removed].map(({ id }) => id)}::uuid[]))
      where id = ${kept.id}`.execute(tx);
  await deleteMemories(
    tx,
    index,
    merged.flatMap(({ removed }) => removed.map(({ id }) => id)),
  );
  for (const { memory, kind } of recognised)
    await sql`update memories set kind = ${kind}, importance = greatest(importance, ${USUAL_IMPORTANCE[kind]}) where id = ${memory.id}`.execute(
      tx,
    );
}
