import type { Db } from '@muster/db';
import { Registry } from '@muster/service-kit';

/** Each runs in the transaction that makes the change. */
export interface WorkspaceHook {
  archived(tx: Db, workspaceId: string): Promise<void>;
  deleting(tx: Db, workspaceId: string): Promise<void>;
}

export class WorkspaceHooks extends Registry<WorkspaceHook> {
  async tell(what: keyof WorkspaceHook, tx: Db, workspaceId: string): Promise<void> {
    for (const hook of this.entries) await hook[what](tx, workspaceId);
  }
}
