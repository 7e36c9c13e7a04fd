import { join } from 'node:path';
import type { WorkingCopy } from '@muster/contracts';
import { type SnapshotLimits, SnapshotStore } from '@muster/workspace';
import { removeFolder } from '../folders.ts';
import { isClone, StoredCopy } from './stored-copy.ts';

/** Finds what is stored of working copies, and what the clones of one workspace share. */
export class WorkspaceStores {
  private readonly shared = new Map<string, SnapshotStore>();

  /** `dataDir` is a real path. */
  constructor(
    readonly dataDir: string,
    readonly limits: SnapshotLimits,
  ) {}

  /** It has the workspace's files at each commit that a session began at, and its setups' results. */
  sharedBy(workspaceId: string): SnapshotStore {
    const store = this.shared.get(workspaceId) ?? new SnapshotStore(join(this.dataDir, 'blobs', 'bases', workspaceId));
    this.shared.set(workspaceId, store);
    return store;
  }

  async discard(workspaceId: string): Promise<void> {
    const { folder } = this.sharedBy(workspaceId);
    this.shared.delete(workspaceId);
    await removeFolder(folder);
  }

  of(copy: Pick<WorkingCopy, 'id' | 'workspaceId' | 'source'>): StoredCopy {
    return new StoredCopy(this.dataDir, copy.id, isClone(copy) ? this.sharedBy(copy.workspaceId) : undefined);
  }
}
