import fs from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { BlobStore } from '@muster/blobs';
import { Id } from '@muster/contracts';
import type { Copies } from './copies/copies.ts';
import { removeFolder } from './folders.ts';

/** The names in these begin with the id of a session, a workspace, an MCP server or an outside agent. */
const NAMED_BY_OWNER = [
  'copies/*',
  'copies/{scratch,mirrors,spares,environments,mcp,agents}/*',
  'copies/mcp/*/*',
  'copies/stored/{snapshots,bases}/*',
];
/** A fork's files are there before its session is. */
const GRACE_MS = 10 * 60_000;
const ID_CHARS = 36;
const PAGE = 2000;

/** What a runner with a disk of its own still has of things that were deleted while it was not asked. */
export class Leftovers {
  constructor(
    private readonly dataDir: string,
    private readonly blobs: BlobStore,
    private readonly copies: Copies,
  ) {}

  /** The runner cannot tell which of these still exist. */
  async list(after: string): Promise<string[]> {
    const ids = new Set((await this.held()).map(({ id }) => id));
    return [...ids]
      .filter((id) => id > after)
      .sort()
      .slice(0, PAGE);
  }

  async drop(ids: readonly string[]): Promise<void> {
    const deleted = new Set(ids);
    for (const { id, path } of await this.held()) {
      if (!deleted.has(id) || this.copies.openIds.includes(id)) continue;
      const [found] = await Promise.allSettled([fs.stat(path)]);
      if (found.status === 'fulfilled' && found.value.mtimeMs < Date.now() - GRACE_MS) await removeFolder(path);
    }
  }

  /** Without a bucket the disk is no cache, and all runners share it. */
  private async held(): Promise<{ id: string; path: string }[]> {
    if (this.blobs.folder) return [];
    const paths = await Array.fromAsync(fs.glob(NAMED_BY_OWNER, { cwd: this.dataDir }));
    return paths
      .map((path) => ({ id: basename(path).slice(0, ID_CHARS), path: join(this.dataDir, path) }))
      .filter(({ id }) => Id.safeParse(id).success);
  }
}
