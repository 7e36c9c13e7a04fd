import { type Envelopes, type RunnerClient, subjects } from '@muster/bus';
import { MCP_LIMITS, Refusal, type ResponseOf, type User } from '@muster/contracts';
import { atomically, type Db, type Sealer } from '@muster/db';
import type { Call, PolicyChanges } from '@muster/gateway-kit';
import { requireWorkspace, unlessStale } from '@muster/gateway-kit';
import { readSettings, remoteProblem } from '@muster/mcp';
import type { McpServer, McpServerInFull, mcpRoutes } from '../contract/mcp.ts';
import type { ImportProblem } from '../contract/owners.ts';
import { findListing } from '../queries/links.ts';
import { checkCount, lockOwner } from '../queries/owners.ts';
import { deleteServer } from '../queries/servers.ts';
import { extensionsRpc } from '../rules/runner-rpc.ts';
import { extensionsWorkerRpc } from '../rules/worker-rpc.ts';
import { chosenOwner, requireRightToManage, requireServer } from './owners.ts';
import { editServer, importServer, serverView, wouldLoseSecrets } from './server-edits.ts';

const CHECK_MS = (MCP_LIMITS.startSeconds + 30) * 1000;
const FORGET_MS = 30_000;
const WOULD_LOSE =
  'it is there with other settings, and would lose its stored secrets or sign-ins. Import it with replace to go ahead.';

export class ServersService {
  constructor(
    private readonly db: Db,
    private readonly sealer: Sealer,
    private readonly envelopes: Envelopes,
    private readonly changes: PolicyChanges,
    private readonly runners: RunnerClient,
  ) {}

  async import({
    user,
    body,
  }: Call<typeof mcpRoutes.importMcpServers>): Promise<ResponseOf<typeof mcpRoutes.importMcpServers>> {
    const owner = await chosenOwner(this.db, user, body);
    const { variables = {} } = body;
    const { entries, problems: unread } = readSettings(body.config);
    const problems: ImportProblem[] = unread;
    const imported: McpServer[] = [];
    const importing = atomically(this.db, async (tx) => {
      await lockOwner(tx, owner);
      for (const entry of entries) {
        const detail = remoteProblem(entry.config, variables);
        if (detail) problems.push({ name: entry.name, detail });
        else if (await wouldLoseSecrets(tx, this.sealer, owner, entry, body))
          problems.push({ name: entry.name, detail: WOULD_LOSE, needsReplace: true });
        else
          imported.push(
            serverView(
              await requireServer(tx, user, await importServer(tx, this.sealer, { user, owner }, entry, variables)),
            ),
          );
      }
      await checkCount(tx, 'mcpServers', owner, MCP_LIMITS.serversInScope);
    });
    await this.changes.after(importing);
    return { imported, problems };
  }

  get({ user, params }: Call<typeof mcpRoutes.getMcpServer>): Promise<McpServerInFull> {
    return this.inFull(user, params.serverId);
  }

  async update(call: Call<typeof mcpRoutes.updateMcpServer>): Promise<McpServer> {
    const { user, params, body } = call;
    const { id, variables, ...owner } = await requireServer(this.db, user, params.serverId);
    await requireRightToManage(this.db, user, owner);
    const unknown = Object.keys(body.variables ?? {}).find((name) => !variables.includes(name));
    if (unknown !== undefined)
      throw new Refusal(
        'invalid_request',
        `variables: it has no ${unknown}. It has: ${variables.join(', ') || 'none'}.`,
      );
    const editing = atomically(this.db, async (tx) => {
      await lockOwner(tx, owner);
      const server = await requireServer(tx, user, id);
      await unlessStale(
        tx,
        call,
        async () => serverView(server),
        () => editServer(tx, this.sealer, user, server, body),
      );
    });
    await this.changes.after(editing);
    return serverView(await requireServer(this.db, user, id));
  }

  async delete({ user, params }: Call<typeof mcpRoutes.deleteMcpServer>): Promise<undefined> {
    const { id, ...owner } = await requireServer(this.db, user, params.serverId);
    await requireRightToManage(this.db, user, owner);
    await this.changes.after(deleteServer(this.db, id));
    // The server can no longer be used, so the deletion need not fail if no runner answers.
    this.runners.tellEvery(extensionsRpc.forgetServer, { id }, AbortSignal.timeout(FORGET_MS)).catch(() => {});
  }

  async check({ user, params }: Call<typeof mcpRoutes.checkMcpServer>): Promise<McpServerInFull> {
    const server = await requireServer(this.db, user, params.serverId);
    if (server.workspaceId) await requireWorkspace(this.db, user, server.workspaceId, 'write');
    if (!server.enabled) throw new Refusal('conflict', `${server.name} is switched off.`);
    if (server.missing.length)
      throw new Refusal('conflict', `${server.name} has no value for ${server.missing.join(', ')}.`);
    const rpc = extensionsWorkerRpc.checkServer;
    await this.envelopes.request(subjects.anyWorker(rpc), rpc, { serverId: server.id, userId: user.id }, CHECK_MS);
    return this.inFull(user, server.id);
  }

  private async inFull(user: User, id: string): Promise<McpServerInFull> {
    const server = await requireServer(this.db, user, id);
    const tools = (await findListing(this.db, server))?.tools.map(({ stands: _, ...tool }) => tool) ?? [];
    return { ...serverView(server), tools };
  }
}
