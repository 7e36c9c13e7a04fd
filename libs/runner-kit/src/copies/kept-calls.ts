import fs from 'node:fs';
import { join } from 'node:path';
import type { RanCall } from '@muster/contracts';
import { readJson, unlessDiskFull, writeJson } from '@muster/workspace';
import type { StoredCopy } from './stored-copy.ts';

/** A turn that has ended is asked about again only if its worker died just then. */
const MOST_TURNS = { open: 1000, ended: 20 };

type CallsByTurn = ReadonlyMap<string, readonly string[]>;

const folderOf = ({ history }: StoredCopy, kind: keyof typeof MOST_TURNS): string =>
  join(history.folder, 'calls', kind);

const read = (stored: StoredCopy, turnId: string): string[] =>
  (['open', 'ended'] as const).flatMap((kind) => readJson<string[]>(join(folderOf(stored, kind), turnId)) ?? []);

/** Knows which calls a copy's snapshots hold the changes of, so that a turn can be told what went with a runner's disk. */
export class KeptCalls {
  /** By copy and turn: the calls that have ended here, and that no snapshot is known to hold. */
  private readonly recent = new Map<string, Map<string, string[]>>();

  add(copyId: string, turnId: string, callId: string): void {
    const turns = this.recent.get(copyId) ?? new Map<string, string[]>();
    this.recent.set(copyId, turns.set(turnId, [...(turns.get(turnId) ?? []), callId]));
  }

  /** To be taken before a snapshot, and given to `note` after it. */
  recentIn(copyId: string, turnId?: string): CallsByTurn {
    return new Map([...(this.recent.get(copyId) ?? [])].filter(([id]) => id === (turnId ?? id)));
  }

  note(stored: StoredCopy, calls: CallsByTurn, kind: keyof typeof MOST_TURNS = 'open'): void {
    const folder = folderOf(stored, kind);
    const recent = this.recent.get(stored.id);
    for (const [turnId, ids] of calls) {
      const all = [...new Set([...read(stored, turnId), ...ids])];
      if (!unlessDiskFull(() => writeJson(join(folder, turnId), all))) return;
      if (kind === 'ended') fs.rmSync(join(folderOf(stored, 'open'), turnId), { force: true });
      if (recent?.get(turnId) === ids) recent.delete(turnId);
    }
    if (!recent?.size) this.recent.delete(stored.id);
    // Turns' ids sort by time.
    if (calls.size)
      for (const name of fs.readdirSync(folder).sort().slice(0, -MOST_TURNS[kind])) fs.rmSync(join(folder, name));
  }

  forget(copyId: string): void {
    this.recent.delete(copyId);
  }

  /** Those of a turn's calls on other runners whose changes the copy may lack. */
  lostAmong(stored: StoredCopy, turnId: string, calls: readonly RanCall[]): string[] {
    const { custody } = stored.origin;
    const earlier = custody?.earlier ?? 'all';
    if (stored.isOnDisk && earlier === 'all') return [];
    const whole = new Set([...(earlier === 'all' ? [] : earlier), stored.isOnDisk && custody?.runner]);
    const kept = new Set([...read(stored, turnId), ...(this.recent.get(stored.id)?.get(turnId) ?? [])]);
    return calls.flatMap(({ callId, runner }) => (whole.has(runner) || kept.has(callId) ? [] : callId));
  }
}
