import { addAbortListener } from 'node:events';
import { type Forge, Refusal } from '@muster/contracts';
import { type Db, openCredential, type Sealer, type StoredCopy } from '@muster/db';
import { addressOf, type ForgeClient, forgeKindOf, openForge } from '@muster/forges';
import { type Guard, GuardedFetch } from '@muster/mcp';

const REQUEST_MS = 30_000;

export interface ForgeAccess {
  db: Db;
  sealer: Sealer;
  guard: Guard;
}

export type WorkspaceForge = { forge: ForgeClient; kind: Forge } & Disposable;

export const hasForge = ({ copy: { source, settings }, sealedCredential }: StoredCopy): boolean =>
  source.kind === 'git' && sealedCredential !== null && forgeKindOf(source.url, settings) !== undefined;

/** Asks the forge nothing yet. It is refused, with the reason, for a workspace that has no forge or no token. */
export async function forgeOfWorkspace(
  { db, sealer, guard }: ForgeAccess,
  workspaceId: string,
  /** No request lasts beyond it. */
  deadline?: AbortSignal,
): Promise<WorkspaceForge> {
  const { source, trusted, settings, sealedCredential } = await db
    .selectFrom('workspaces')
    .select(['source', 'trusted', 'settings', 'sealedCredential'])
    .where('id', '=', workspaceId)
    .executeTakeFirstOrThrow(() => new Refusal('not_found', 'The workspace has been deleted.'));
  if (source.kind !== 'git') throw new Refusal('invalid_request', 'Only a workspace from git has a forge.');
  const credential = openCredential(sealer, workspaceId, sealedCredential);
  // It has no connection until its first request, so a refusal below leaves nothing open.
  const http = new GuardedFetch(guard, trusted ? addressOf(source.url)?.hostname : undefined, REQUEST_MS);
  if (deadline) addAbortListener(deadline, () => http[Symbol.dispose]());
  const forge = openForge({ source: source.url, settings, credential, fetch: http.fetch });
  const kind = forgeKindOf(source.url, settings);
  if (!kind) throw new Error('A forge of no kind was opened.');
  return { forge, kind, [Symbol.dispose]: () => http[Symbol.dispose]() };
}
