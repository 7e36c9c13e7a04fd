import fs from 'node:fs/promises';
import { join } from 'node:path';
import { savedPrefix } from '@muster/blobs';
import type { ToolResult } from '@muster/contracts';
import { SavedFiles } from '@muster/workspace';

/** A session, and the generation of its working copy. With each new one, another runner may have had the session. */
export interface SessionHere {
  sessionId: string;
  copy: { generation: number };
}

/** Sessions' saved files as folders on the runner's disk, which is how tools and commands need them. */
export abstract class LocalSavedFiles {
  abstract of(sessionId: string): SavedFiles;
  /** Brings the folder up to date with the store. */
  abstract fetch(session: SessionHere): Promise<void>;
  /** Stores the files that are finished, and the unfinished logs that `result` names. */
  abstract store(sessionId: string, result?: ToolResult): Promise<void>;
  /** Whether the finished files are stored. If not, storing them begins. */
  abstract isStored(sessionId: string): boolean;
  /** The runner is stopping. */
  abstract storeAll(): Promise<void>;
  /** Gives a fork all of a session's files. */
  abstract copy(from: string, to: string): Promise<void>;
  /** Removes a deleted session's folder. */
  abstract discard(sessionId: string): Promise<void>;
}

/** With the data folder as the store, these folders are the stored ones, and there is nothing to fetch or to store. */
export class SavedFilesInPlace extends LocalSavedFiles {
  constructor(private readonly blobsFolder: string) {
    super();
  }

  of(sessionId: string): SavedFiles {
    return new SavedFiles(join(this.blobsFolder, savedPrefix(sessionId)));
  }

  async fetch(): Promise<void> {}

  async store(): Promise<void> {}

  async storeAll(): Promise<void> {}

  isStored(): boolean {
    return true;
  }

  copy(from: string, to: string): Promise<void> {
    return fs.cp(this.of(from).made(), this.of(to).made(), { recursive: true, mode: fs.constants.COPYFILE_FICLONE });
  }

  discard(sessionId: string): Promise<void> {
    return fs.rm(this.of(sessionId).folder, { recursive: true, force: true });
  }
}
