import { NO_INTENT, Refusal, type RequestOf, USUAL_WORKSPACE } from '@muster/contracts';
import { rulesIn, TEAM, withOpenCredential } from '@muster/db';
import { copyToLookAt } from '@muster/features/sessions/queries';
import { policyFor } from '@muster/policy';
import type { WorkerServices } from '@muster/worker-kit';
import { withheldFromServer } from '../loop/withheld.ts';
import { findServerAs } from '../queries/servers.ts';
import type { extensionsWorkerRpc } from '../rules/worker-rpc.ts';
import type { KnownServers } from './servers.ts';

/** Starts a server as a person would use it. What it lists, or why it fails, is stored with it. */
export async function checkServer(
  { db, sealer, policies }: WorkerServices,
  servers: KnownServers,
  { serverId, userId }: RequestOf<typeof extensionsWorkerRpc.checkServer>,
): Promise<void> {
  const server = await findServerAs(db, serverId, userId);
  if (!server) return;
  const { workspaceId } = server;
  const rules = workspaceId
    ? await policies.of(workspaceId, true)
    : { settings: USUAL_WORKSPACE, rules: await rulesIn(db, TEAM) };
  const actor = { sessionId: undefined, userId, mode: 'ask', intent: NO_INTENT } as const;
  const withheld = withheldFromServer(server.name, policyFor(rules, actor));
  if (!withheld) throw new Refusal('forbidden', `A rule refuses the tools of ${server.name}, so it is not started.`);
  const stored = workspaceId ? await copyToLookAt(db, workspaceId, userId) : undefined;
  await servers.probe(server, stored && withOpenCredential(stored, sealer), withheld);
}
