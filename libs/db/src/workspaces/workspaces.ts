import {
  MAX_ALLOWED_HOSTS,
  type Member,
  type Page,
  type PageRequest,
  Refusal,
  type Source,
  USUAL_WORKSPACE,
  type User,
  type Workspace,
  type WorkspaceModels,
  type WorkspaceRole,
  type WorkspaceSettings,
  type WorkspaceSummary,
} from '@muster/contracts';
import { workspaceRight } from '@muster/policy';
import { sql } from 'kysely';
import { atomically, type Db } from '../database.ts';
import { byId, FIRST_ID, toPage } from '../paging.ts';
import { prepared, type Value } from '../prepared.ts';

const COLUMNS = [
  'id',
  'name',
  'source',
  'models',
  'settings',
  sql<boolean>`sealed_credential is not null`.as('hasGitCredential'),
  'createdAt',
] as const;

const toWorkspace = <Row extends { models: WorkspaceModels; settings: Partial<WorkspaceSettings> }>({
  models,
  settings,
  ...row
}: Row): Omit<Row, 'models' | 'settings'> & WorkspaceModels & WorkspaceSettings => ({
  ...row,
  ...models,
  ...USUAL_WORKSPACE,
  ...settings,
});

interface NewWorkspace {
  id: string;
  sealedCredential: Buffer | null;
  name: string;
  source: Source;
  trusted: boolean;
  models: WorkspaceModels;
  settings: Partial<WorkspaceSettings>;
}

export function createWorkspace(db: Db, ownerId: string, fields: NewWorkspace): Promise<Workspace> {
  return atomically(db, async (tx) => {
    const workspace = await tx
      .insertInto('workspaces')
      .values({
        ...fields,
        source: JSON.stringify(fields.source),
        models: JSON.stringify(fields.models),
        settings: JSON.stringify(fields.settings),
      })
      .returning(COLUMNS)
      .executeTakeFirstOrThrow();
    await putMember(tx, workspace.id, ownerId, 'owner');
    return toWorkspace(workspace);
  });
}

const withMembership = (db: Db, userId: string | Value<string>) =>
  db
    .selectFrom('workspaces')
    .leftJoin('memberships', (join) => join.onRef('workspaceId', '=', 'id').on('userId', '=', userId))
    .select([...COLUMNS, 'role as membership']);

const oneWithMembership = prepared((db, id: Value<string>, userId: Value<string>) =>
  withMembership(db, userId).where('id', '=', id),
);

/** A workspace, and what the user is in it. */
export const findWorkspaceFor = async (
  db: Db,
  id: string,
  userId: string,
): Promise<(Workspace & { membership: WorkspaceRole | null }) | undefined> =>
  (await oneWithMembership(db, id, userId)).map(toWorkspace)[0];

export async function listWorkspaces(
  db: Db,
  user: User,
  { limit, cursor = FIRST_ID }: PageRequest,
): Promise<Page<WorkspaceSummary>> {
  const rows = await withMembership(db, user.id)
    .$if(user.role !== 'admin', (query) => query.where('role', 'is not', null))
    .where('id', '>', cursor)
    .orderBy('id')
    .limit(limit + 1)
    .execute();
  const summaries = rows.map(({ membership, ...row }) => ({
    ...toWorkspace(row),
    right: workspaceRight({ userId: user.id, role: user.role, membership }) ?? 'read',
  }));
  return toPage(summaries, limit, byId);
}

interface WorkspaceChanges {
  name?: string | undefined;
  sealedCredential?: Buffer | null | undefined;
  models?: Partial<WorkspaceModels>;
  settings?: Partial<WorkspaceSettings>;
}

export const updateWorkspace = (
  db: Db,
  id: string,
  { name, sealedCredential, models = {}, settings = {} }: WorkspaceChanges,
): Promise<Workspace> =>
  db
    .updateTable('workspaces')
    .set({
      name,
      sealedCredential,
      models: sql`models || ${JSON.stringify(models)}`,
      settings: sql`settings || ${JSON.stringify(settings)}`,
    })
    .where('id', '=', id)
    .returning(COLUMNS)
    .executeTakeFirstOrThrow()
    .then(toWorkspace);

/** Under the row's lock, so that two people who allow a host at the same time both get theirs. */
export const addAllowedHosts = (db: Db, id: string, hosts: readonly string[]): Promise<Workspace> =>
  atomically(db, async (tx) => {
    const row = tx.selectFrom('workspaces').select('settings').where('id', '=', id).forNoKeyUpdate();
    const { settings } = await row.executeTakeFirstOrThrow();
    const allowedHosts = [...new Set([...(settings.allowedHosts ?? []), ...hosts])];
    if (allowedHosts.length > MAX_ALLOWED_HOSTS)
      throw new Refusal(
        'conflict',
        `A workspace can have ${MAX_ALLOWED_HOSTS} allowed hosts. Take some off its list first.`,
      );
    return updateWorkspace(tx, id, { settings: { allowedHosts } });
  });

/** Empties the workspaces' roles that name a model which is gone, so that they inherit again. */
export async function forgetModels(tx: Db, isGone: (name: string) => boolean): Promise<void> {
  for (const { id, models } of await tx.selectFrom('workspaces').select(['id', 'models']).execute()) {
    const changes = {
      ...(isGone(models.defaultModel ?? '') && { defaultModel: null }),
      ...(isGone(models.summaryModel ?? '') && { summaryModel: null }),
      ...(models.fallbackModels?.some(isGone) && {
        fallbackModels: models.fallbackModels.filter((name) => !isGone(name)),
      }),
    };
    if (Object.keys(changes).length) await updateWorkspace(tx, id, { models: changes });
  }
}

export const workspacesWithToolchain = async (db: Db, name: string): Promise<string[]> =>
  (
    await db
      .selectFrom('workspaces')
      .select('name')
      .where(sql<boolean>`jsonb_exists(settings->'toolchains', ${name})`)
      .limit(10)
      .execute()
  ).map((row) => row.name);

export async function putMember(db: Db, workspaceId: string, userId: string, role: WorkspaceRole): Promise<void> {
  await db
    .insertInto('memberships')
    .values({ workspaceId, userId, role })
    .onConflict((conflict) => conflict.columns(['workspaceId', 'userId']).doUpdateSet({ role }))
    .execute();
}

/** A viewer of the team can manage nothing, so does not count. Nobody else can change the owners until the transaction ends. */
export async function isLastOwner(tx: Db, workspaceId: string, userId: string): Promise<boolean> {
  await tx.selectFrom('workspaces').select('id').where('id', '=', workspaceId).forNoKeyUpdate().execute();
  const owners = await tx
    .selectFrom('memberships')
    .innerJoin('users', 'users.id', 'userId')
    .select('userId')
    .where('workspaceId', '=', workspaceId)
    .where('memberships.role', '=', 'owner')
    .where('users.role', '<>', 'viewer')
    .execute();
  return owners.length === 1 && owners[0]?.userId === userId;
}

export async function deleteMember(db: Db, workspaceId: string, userId: string): Promise<boolean> {
  const query = db.deleteFrom('memberships').where('workspaceId', '=', workspaceId).where('userId', '=', userId);
  return (await query.executeTakeFirst()).numDeletedRows > 0n;
}

const membersOf = (db: Db, workspaceId: string) =>
  db
    .selectFrom('memberships')
    .innerJoin('users', 'users.id', 'userId')
    .select(['userId', 'name', 'memberships.role'])
    .where('workspaceId', '=', workspaceId);

export const findMember = (db: Db, workspaceId: string, userId: string): Promise<Member | undefined> =>
  membersOf(db, workspaceId).where('userId', '=', userId).executeTakeFirst();

export async function listMembers(
  db: Db,
  workspaceId: string,
  { limit, cursor = FIRST_ID }: PageRequest,
): Promise<Page<Member>> {
  const rows = await membersOf(db, workspaceId)
    .where('userId', '>', cursor)
    .orderBy('userId')
    .limit(limit + 1)
    .execute();
  return toPage(rows, limit, (member) => member.userId);
}
