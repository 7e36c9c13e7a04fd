import { randomUUIDv7 } from 'node:crypto';
import type { Member, Page, PageRequest, Source, User, Workspace, WorkspaceRole } from '@muster/contracts';
import { atomically, type Db } from './database.ts';
import { byId, FIRST_ID, toPage } from './paging.ts';

const COLUMNS = ['id', 'name', 'source', 'defaultModel', 'createdAt'] as const;

interface NewWorkspace {
  name: string;
  source: Source;
  trusted: boolean;
  defaultModel: string | null;
}

export function createWorkspace(db: Db, ownerId: string, fields: NewWorkspace): Promise<Workspace> {
  return atomically(db, async (tx) => {
    const workspace = await tx
      .insertInto('workspaces')
      .values({ ...fields, id: randomUUIDv7(), source: JSON.stringify(fields.source) })
      .returning(COLUMNS)
      .executeTakeFirstOrThrow();
    await putMember(tx, workspace.id, ownerId, 'owner');
    return workspace;
  });
}

/** A workspace, and what the user is in it. */
export const findWorkspaceFor = (
  db: Db,
  id: string,
  userId: string,
): Promise<(Workspace & { membership: WorkspaceRole | null }) | undefined> =>
  db
    .selectFrom('workspaces')
    .leftJoin('memberships', (join) => join.onRef('workspaceId', '=', 'id').on('userId', '=', userId))
    .select([...COLUMNS, 'role as membership'])
    .where('id', '=', id)
    .executeTakeFirst();

export async function listWorkspaces(
  db: Db,
  user: User,
  { limit, cursor = FIRST_ID }: PageRequest,
): Promise<Page<Workspace>> {
  const rows = await db
    .selectFrom('workspaces')
    .select(COLUMNS)
    .$if(user.role !== 'admin', (query) =>
      query.where('id', 'in', db.selectFrom('memberships').select('workspaceId').where('userId', '=', user.id)),
    )
    .where('id', '>', cursor)
    .orderBy('id')
    .limit(limit + 1)
    .execute();
  return toPage(rows, limit, byId);
}

export const updateWorkspace = (
  db: Db,
  id: string,
  changes: Partial<Pick<Workspace, 'name' | 'defaultModel'>>,
): Promise<Workspace> =>
  db
    .updateTable('workspaces')
    .set({ ...changes, id })
    .where('id', '=', id)
    .returning(COLUMNS)
    .executeTakeFirstOrThrow();

export async function putMember(db: Db, workspaceId: string, userId: string, role: WorkspaceRole): Promise<void> {
  await db
    .insertInto('memberships')
    .values({ workspaceId, userId, role })
    .onConflict((conflict) => conflict.columns(['workspaceId', 'userId']).doUpdateSet({ role }))
    .execute();
}

export async function deleteMember(db: Db, workspaceId: string, userId: string): Promise<boolean> {
  const query = db.deleteFrom('memberships').where('workspaceId', '=', workspaceId).where('userId', '=', userId);
  return (await query.executeTakeFirst()).numDeletedRows > 0n;
}

export async function listMembers(
  db: Db,
  workspaceId: string,
  { limit, cursor = FIRST_ID }: PageRequest,
): Promise<Page<Member>> {
  const rows = await db
    .selectFrom('memberships')
    .innerJoin('users', 'users.id', 'userId')
    .select(['userId', 'name', 'memberships.role'])
    .where('workspaceId', '=', workspaceId)
    .where('userId', '>', cursor)
    .orderBy('userId')
    .limit(limit + 1)
    .execute();
  return toPage(rows, limit, (member) => member.userId);
}
