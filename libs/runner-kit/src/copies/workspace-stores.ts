import { join } from 'node:path';
import type { WorkingCopy } from '@muster/contracts';
import { type SnapshotLimits, SnapshotStore } from '@muster/workspace';
import type { SnapshotSync } from '../bucket/snapshot-sync.ts';
import { removeFolder } from '../folders.ts';
import { isClone, StoredCopy } from './stored-copy.ts';

/** Finds what is stored of working copies, and what the clones of one workspace share. */
export class WorkspaceStores {
  private readonly shared = new Map<string, SnapshotStore>();

  private readonly blobsFolder: string;

  /** `dataDir` is a real path. Without `sync`, the blob store is the data folder's, and is worked on in place. */
  constructor(
    readonly dataDir: string,
    readonly limits: SnapshotLimits,
    readonly sync?: SnapshotSync,
  ) {
    this.blobsFolder = sync?.root ?? join(dataDir, 'blobs');
  }

  /** It has the workspace's files at each commit that a session began at, and its setups' results. */
  sharedBy(workspaceId: string): SnapshotStore {
    const store = this.shared.get(workspaceId) ?? new SnapshotStore(join(this.blobsFolder, 'bases', workspaceId));
    store.mergesPacks = !this.sync;
    this.shared.set(workspaceId, store);
    return store;
  }

  async discard(workspaceId: string): Promise<void> {
    const { folder } = this.sharedBy(workspaceId);
    this.shared.delete(workspaceId);
    await removeFolder(folder);
  }

  of(copy: Pick<WorkingCopy, 'id' | 'workspaceId' | 'source'>): StoredCopy {
    return this.byId(copy.id, isClone(copy) ? this.sharedBy(copy.workspaceId) : undefined);
  }

  /** A clone's snapshots can be read only with `shared`. */
  byId(copyId: string, shared?: SnapshotStore): StoredCopy {
    return new StoredCopy(this.dataDir, copyId, this.blobsFolder, shared);
  }
}
