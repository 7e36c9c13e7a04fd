import { allPages, type Client } from '@muster/client';
import { LIMITS, Refusal, type Workspace, workspaceRoutes } from '@muster/contracts';
import { roleRoutes } from '@muster/features/roles/contract';
import type { ChatModel } from '../contract/chat-completions.ts';

async function usable(client: Client): Promise<{ name: string; workspace: Workspace }[]> {
  const listed = await allPages((cursor) =>
    client.call(workspaceRoutes.listWorkspaces, { query: { cursor, limit: LIMITS.pageItems } }),
  );
  const all = listed.filter(({ right }) => right !== 'read');
  const named = Map.groupBy(all, ({ name }) => name);
  return all.map((workspace) => ({
    workspace,
    name: named.get(workspace.name)?.length === 1 ? workspace.name : workspace.id,
  }));
}

export const asModel = (id: string, { createdAt }: Workspace): ChatModel => ({
  id,
  object: 'model',
  owned_by: 'muster',
  created: Math.floor(Date.parse(createdAt) / 1000),
});

export async function listModels(client: Client): Promise<ChatModel[]> {
  const { items: roles } = await client.call(roleRoutes.listRoles, {});
  return (await usable(client)).flatMap(({ name, workspace }) =>
    roles.map((role) => asModel(`${name}/${role.name}`, workspace)),
  );
}

/** A workspace's name may hold a slash, and a role's cannot. */
export async function findModel(
  client: Client,
  model: string,
): Promise<{ workspace: Workspace; role: string | undefined }> {
  const [all, { items: roles }] = await Promise.all([usable(client), client.call(roleRoutes.listRoles, {})]);
  for (const { name, workspace } of all)
    for (const role of [undefined, ...roles.map((one) => one.name)])
      if ([name, workspace.id].some((start) => model === (role ? `${start}/${role}` : start)))
        return { workspace, role };
  const such = all[0] ? `, such as ${all[0].name}/coder` : ', and you may work in no workspace';
  throw new Refusal('not_found', `model: there is no ${model}. A model is a workspace and a role${such}.`);
}
