import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type BlobStore, forEachAtOnce, type Notices, savedPrefix } from '@muster/blobs';
import { SESSION_FOLDER, type ToolResult, tryEach } from '@muster/contracts';
import type { SavedFiles } from '@muster/workspace';
import { removeFolder, removeOlderThan } from '../folders.ts';
import { CachedSession, type Unstored } from './cached-session.ts';
import { LocalSavedFiles, type SessionHere } from './local-saved-files.ts';

export const UPKEEP_MS = 5000;
const IN_USE_MS = 60_000;
const KEPT_MS = 60 * 60_000;
/** A log is stored whole each time, so a long one is stored less often. */
const LOG_BYTES_PER_MS = 200;

const isFinished = ({ kind }: Unstored): boolean => kind === 'finished';

/** With a bucket as the store, the runner keeps the saved files of the sessions that it has lately worked for. */
export class SavedFileCache extends LocalSavedFiles {
  private readonly sessions = new Map<string, CachedSession>();
  private readonly folder: string;

  /** Runners may share `parent`. `hasProcess` says whether anything is running that sees a session's folder. */
  constructor(
    private readonly blobs: BlobStore,
    notices: Notices,
    parent: string,
    private readonly maxBytes: number,
    private readonly hasProcess: (sessionId: string) => boolean,
  ) {
    super();
    this.folder = join(parent, randomUUID());
    notices.listen((sessionId) => {
      for (const id of sessionId ? [sessionId] : this.sessions.keys()) {
        const session = this.sessions.get(id);
        session?.markStale();
        // What fails here is done again by the upkeep.
        if (session) void Promise.allSettled([this.refresh(id, session)]);
      }
    });
  }

  of(sessionId: string): SavedFiles {
    return this.use(sessionId).files;
  }

  fetch({ sessionId, copy }: SessionHere): Promise<void> {
    return this.use(sessionId).fetch(copy.generation);
  }

  async store(sessionId: string, result?: ToolResult): Promise<void> {
    let told: string | undefined;
    const isNamed = ({ path }: Unstored): boolean => {
      told ??= JSON.stringify(result ?? '');
      return told.includes(`${SESSION_FOLDER}/${path}`);
    };
    // A new log is stored even if nothing names it, since the logs keep the count of a session's processes.
    await this.sessions
      .get(sessionId)
      ?.store((file) => isFinished(file) || (file.kind === 'open' && (!file.sent || isNamed(file))));
  }

  isStored(sessionId: string): boolean {
    const session = this.sessions.get(sessionId);
    if (!session?.due(isFinished).length) return true;
    // What fails here is done again by the upkeep.
    void Promise.allSettled([session.store(isFinished)]);
    return false;
  }

  async copy(from: string, to: string): Promise<void> {
    await this.sessions.get(from)?.store(() => true);
    const prefix = savedPrefix(from);
    await forEachAtOnce(this.blobs.list(prefix), ({ key }) =>
      this.blobs.copy(key, savedPrefix(to) + key.slice(prefix.length)),
    );
  }

  async discard(sessionId: string): Promise<void> {
    const session = this.sessions.get(sessionId);
    if (session) await this.drop(sessionId, session);
  }

  /** Stores what no call waits for, and keeps the cache within its size. */
  async upkeep(now: number): Promise<void> {
    await this.evict(now);
    await tryEach([...this.sessions], async ([sessionId, session]) => {
      const isDue = ({ sent }: Unstored): boolean => !sent || now - sent.at >= sent.size / LOG_BYTES_PER_MS;
      await session.store(isDue);
      await this.refresh(sessionId, session);
    });
  }

  async storeAll(): Promise<void> {
    await Promise.allSettled([...this.sessions.values()].map((session) => session.store(() => true)));
  }

  /** A shell or a server makes no call that would fetch a file which was attached after its start. */
  private async refresh(sessionId: string, session: CachedSession): Promise<void> {
    if (session.isStale && this.hasProcess(sessionId)) await session.fetch();
  }

  private use(sessionId: string): CachedSession {
    // A new folder each time, since an old one may still be being removed.
    const session =
      this.sessions.get(sessionId) ?? new CachedSession(this.blobs, sessionId, join(this.folder, randomUUID()));
    this.sessions.set(sessionId, session);
    session.usedAt = Date.now();
    return session;
  }

  private async evict(now: number): Promise<void> {
    const oldestFirst = [...this.sessions].sort(([, a], [, b]) => a.usedAt - b.usedAt);
    let bytes = oldestFirst.reduce((sum, [, session]) => sum + session.bytes, 0);
    for (const [sessionId, session] of oldestFirst) {
      const isIdle = now - session.usedAt > (bytes > this.maxBytes ? IN_USE_MS : KEPT_MS);
      if (!isIdle || session.isBusy || this.hasProcess(sessionId)) continue;
      bytes -= session.bytes;
      await this.drop(sessionId, session);
    }
    // The folder of a runner that has died is no longer touched.
    await fs.mkdir(this.folder, { recursive: true, mode: 0o700 });
    await fs.utimes(this.folder, new Date(), new Date());
    await removeOlderThan(dirname(this.folder), KEPT_MS);
  }

  private async drop(sessionId: string, session: CachedSession): Promise<void> {
    this.sessions.delete(sessionId);
    await session.abandon();
    await removeFolder(session.folder);
  }
}
