import { createHash, randomUUIDv7 } from 'node:crypto';
import { atomically, type Db } from '@muster/db';
import { addPassages, type IndexPlace, lockIndex } from '@muster/features/search/queries';
import { chunksOf, tidied } from '@muster/search';
import { sql } from 'kysely';
import type { CodeFile } from '../contract/values.ts';
import { removeDocuments } from './documents.ts';

// A workspace's sessions share one index. It knows a file by its name and its content, so each version is read once.

const FORGOTTEN_AT_ONCE = 50;

export const codeIndexOf = (workspaceId: string): IndexPlace => ({
  id: createHash('sha256')
    .update(`code of ${workspaceId}`)
    .digest('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5'),
  kind: 'code',
  workspaceId,
  userId: null,
  sessionId: null,
});

export const versionOf = ({ name, digest }: CodeFile): string => `${digest} ${name}`;

export async function namesOfCode(db: Db, ids: readonly string[]): Promise<string[]> {
  const rows = await db.selectFrom('documents').select('name').where(sql<boolean>`id = any(${ids}::uuid[])`).execute();
  return [...new Set(rows.map(({ name }) => name))];
}

type Version = CodeFile & { id: string; isAgeing: boolean };

/** Each name is looked up by itself, since the planner's statistics lag far behind indexing. */
export async function versionsOfCode(db: Db, indexId: string, names: readonly string[]): Promise<Version[]> {
  const { rows } = await sql<Version>`
    select d.* from unnest(${names}::text[]) wanted(name),
    lateral (select id, name, digest, updated_at < now() - interval '12 hours' as is_ageing
      from documents where shelf_id = ${indexId} and name = wanted.name offset 0) d`.execute(db);
  return rows;
}

/** Notes that these versions are still in use, and returns those that the index does not have. */
export async function keepIndexed(db: Db, indexId: string, files: readonly CodeFile[]): Promise<CodeFile[]> {
  const names = files.map(({ name }) => name);
  const known = new Map((await versionsOfCode(db, indexId, names)).map((one) => [versionOf(one), one]));
  const ageing = files.flatMap((file) => known.get(versionOf(file)) ?? []).filter(({ isAgeing }) => isAgeing);
  if (ageing.length)
    await sql`
      update documents set updated_at = now() where id in (
        select id from documents where id = any(${ageing.map(({ id }) => id)}::uuid[]) for update skip locked)`.execute(
      db,
    );
  return files.filter((file) => !known.has(versionOf(file)));
}

export function indexCode(
  db: Db,
  index: IndexPlace,
  files: readonly (CodeFile & { text: string })[],
  userId: string,
): Promise<void> {
  const sources = files.map(({ name, digest, text }) => ({
    id: randomUUIDv7(),
    name,
    digest,
    chars: text.length,
    chunks: [...chunksOf(name, tidied(text))],
  }));
  return atomically(db, async (tx) => {
    await lockIndex(tx, index);
    const added = await tx
      .insertInto('documents')
      .values(sources.map(({ chunks, ...file }) => ({ ...file, shelfId: index.id, passages: chunks.length, text: '' })))
      .onConflict((conflict) => conflict.doNothing())
      .returning('id')
      .execute();
    const ids = new Set(added.map(({ id }) => id));
    await addPassages(
      tx,
      index.id,
      sources.filter(({ id }) => ids.has(id)),
      userId,
    );
  });
}

/** Removes some of the versions that no search has seen for two weeks, which outlasts a holiday. Returns whether there may be more. */
export async function forgetUnusedCode(db: Db): Promise<boolean> {
  const unused = await db
    .selectFrom('documents')
    .innerJoin('shelves', 'shelves.id', 'documents.shelfId')
    .select(['documents.id', 'documents.shelfId'])
    .where('shelves.kind', '=', 'code')
    .where(sql<boolean>`documents.updated_at < now() - interval '14 days'`)
    .limit(FORGOTTEN_AT_ONCE)
    .execute();
  for (const [indexId, versions] of Map.groupBy(unused, ({ shelfId }) => shelfId))
    await atomically(db, async (tx) => {
      // As lockIndex does, but an index that has gone with its workspace is not made again.
      await tx.updateTable('shelves').set({ version: sql`version + 1` }).where('id', '=', indexId).execute();
      await removeDocuments(
        tx,
        indexId,
        versions.map(({ id }) => id),
      );
    });
  return unused.length === FORGOTTEN_AT_ONCE;
}
