import {
  type GitCredential,
  Refusal,
  type Source,
  type SourceAccess,
  USUAL_WORKSPACE,
  type WorkingCopy,
  type WorkspaceSettings,
} from '@muster/contracts';
import type { Db } from './database.ts';
import type { Sealer } from './sealer.ts';

/** A session joined to its workspace. */
export interface CopyRow {
  id: string;
  workspaceId: string;
  ref: string | null;
  forkedFrom: string | null;
  source: Source;
  trusted: boolean;
  settings: Partial<WorkspaceSettings>;
  sealedCredential: Buffer | null;
}

export interface StoredCopy {
  /** Without its credential. */
  copy: WorkingCopy;
  sealedCredential: Buffer | null;
}

function sourceOf({ source, ref, forkedFrom }: CopyRow): Source {
  if (source.kind === 'git') return { ...source, ref: ref ?? source.ref };
  // A fork of a host folder lives in the data folder.
  return forkedFrom ? { kind: 'empty' } : source;
}

/** A fork, and each session of a git workspace, has a copy of its own. All others share their workspace's. */
export function copyOf(row: CopyRow): StoredCopy {
  const { workspaceId, trusted, sealedCredential } = row;
  const id = row.source.kind === 'git' || row.forkedFrom ? row.id : workspaceId;
  return {
    copy: { id, workspaceId, source: sourceOf(row), trusted, settings: { ...USUAL_WORKSPACE, ...row.settings } },
    sealedCredential,
  };
}

const contextOf = (workspaceId: string): string => `git credential of ${workspaceId}`;

export const sealCredential = (sealer: Sealer, workspaceId: string, credential: GitCredential | null): Buffer | null =>
  credential && sealer.seal(JSON.stringify(credential), contextOf(workspaceId));

export function openCredential(sealer: Sealer, workspaceId: string, sealed: Buffer | null): GitCredential | undefined {
  try {
    return sealed ? JSON.parse(sealer.open(sealed, contextOf(workspaceId))) : undefined;
  } catch {
    throw new Refusal(
      'invalid_source',
      "The workspace's gitCredential was stored under another MUSTER_SECRET_KEY. Enter it again.",
    );
  }
}

export const unsealed = ({ copy, sealedCredential }: StoredCopy, sealer: Sealer): WorkingCopy => ({
  ...copy,
  credential: openCredential(sealer, copy.workspaceId, sealedCredential),
});

export const sourceRowOf = (
  db: Db,
  workspaceId: string,
): Promise<Omit<SourceAccess, 'credential'> & { sealedCredential: Buffer | null }> =>
  db
    .selectFrom('workspaces')
    .select(['source', 'trusted', 'sealedCredential'])
    .where('id', '=', workspaceId)
    .executeTakeFirstOrThrow();
