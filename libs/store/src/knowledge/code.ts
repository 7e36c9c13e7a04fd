import { createHash, randomUUIDv7 } from 'node:crypto';
import type { CodeFile } from '@muster/contracts';
import { chunksOf, tidied } from '@muster/memory';
import { sql } from 'kysely';
import { atomically, type Db } from '../database.ts';
import { addPassages, lockShelf, type ShelfPlace } from '../search/shelves.ts';
import { removeDocuments } from './documents.ts';

// A workspace's sessions share one index. It knows a file by its name and its content, so each version is read once.

export type IndexedCode = CodeFile & { id: string; isOld: boolean };

export const codeShelf = (workspaceId: string): ShelfPlace => ({
  id: createHash('sha256')
    .update(`code of ${workspaceId}`)
    .digest('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5'),
  ...{ kind: 'code', workspaceId, userId: null, sessionId: null },
});

export const versionOf = ({ name, digest }: CodeFile): string => `${digest} ${name}`;

export const indexedCode = (db: Db, shelfId: string): Promise<IndexedCode[]> =>
  db
    .selectFrom('documents')
    .select(['id', 'name', 'digest', sql<boolean>`updated_at < now() - interval '1 day'`.as('isOld')])
    .where('shelfId', '=', shelfId)
    .execute();

export function indexCode(
  db: Db,
  shelf: ShelfPlace,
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
    await lockShelf(tx, shelf);
    const added = await tx
      .insertInto('documents')
      .values(sources.map(({ chunks, ...file }) => ({ ...file, shelfId: shelf.id, passages: chunks.length, text: '' })))
      .onConflict((conflict) => conflict.doNothing())
      .returning('id')
      .execute();
    const ids = new Set(added.map(({ id }) => id));
    await addPassages(
      tx,
      shelf.id,
      sources.filter(({ id }) => ids.has(id)),
      userId,
    );
  });
}

export const forgetCode = (db: Db, shelf: ShelfPlace, ids: readonly string[]): Promise<number> =>
  atomically(db, async (tx) => {
    await lockShelf(tx, shelf);
    return removeDocuments(tx, shelf.id, ids);
  });
