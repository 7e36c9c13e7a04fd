import {
  type GitCredential,
  Refusal,
  type Source,
  type SourceAccess,
  USUAL_WORKSPACE,
  type WorkingCopy,
  type WorkspaceSettings,
} from '@muster/contracts';
import type { Sealer } from '@muster/secrets';
import { sql } from 'kysely';
import type { Db } from '../database.ts';
import { SEALED } from '../secrets/sealed-columns.ts';

/** A session joined to its workspace. */
export interface CopyRow {
  id: string;
  workspaceId: string;
  ref: string | null;
  forkedFrom: string | null;
  copyId: string | null;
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

/** A fork, and each session of a git workspace, has a copy of its own. A child has its parent's, and all others their workspace's. */
export function copyOf(row: CopyRow): StoredCopy {
  const { workspaceId, trusted, sealedCredential, source, ref } = row;
  const id = row.copyId ?? (source.kind === 'git' || row.forkedFrom ? row.id : workspaceId);
  // A copy of a host folder lives in the data folder.
  const own: Source =
    source.kind === 'git' ? { ...source, ref: ref ?? source.ref } : id === workspaceId ? source : { kind: 'empty' };
  return {
    copy: { id, workspaceId, source: own, trusted, settings: { ...USUAL_WORKSPACE, ...row.settings } },
    sealedCredential,
  };
}

/** The same in SQL, for a session `s` in a workspace `w`. */
export const COPY_ID = sql`coalesce(s.copy_id, case when w.source->>'kind' = 'git' or s.forked_from is not null then s.id else w.id end)`;

const contextOf = (id: string): string => SEALED.gitCredential.contextOf({ id });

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

export const withOpenCredential = ({ copy, sealedCredential }: StoredCopy, sealer: Sealer): WorkingCopy => ({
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
