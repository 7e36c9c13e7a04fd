import fs from 'node:fs';
import { basename, join } from 'node:path';
import { type CopyToPlace, MOST_WARM_WORKSPACES, type RunnerState, shortIdOf } from '@muster/contracts';
import type { Copies } from '../copies/copies.ts';
import type { Drain } from '../drain.ts';
import { INCARNATION } from '../incarnation.ts';
import type { Shells } from '../sandbox/shells.ts';
import type { RunnerSettings } from '../settings.ts';
import { diskUse, memoryUse } from './machine-use.ts';

/** A copy is opened only by its first call, and counts until then. */
const EXPECTED_MS = 60_000;

/** What this runner has to do and has at hand, by which copies are placed. */
export class Load {
  /** When each copy was taken, the earliest first. */
  private readonly expected = new Map<string, number>();
  /** The latest is last. */
  private readonly warm = new Set<string>();
  private machine = 0;

  constructor(
    private readonly disk: string,
    private readonly settings: RunnerSettings,
    private readonly copies: Copies,
    private readonly shells: Shells,
    private readonly drain: Drain,
  ) {
    const { folder } = copies.services.git;
    const mirrors = fs.globSync('*.git', { cwd: folder }).map((name) => ({
      workspaceId: basename(name, '.git'),
      changedAt: fs.statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0,
    }));
    for (const { workspaceId } of mirrors.sort((a, b) => a.changedAt - b.changedAt)) this.noteWarm(workspaceId);
  }

  get state(): RunnerState {
    const open = this.copies.openIds;
    const copies = new Set([...open, ...this.expected.keys()]).size;
    // Each open copy may want to run a command.
    const load = Math.max(this.machine, this.shells.use, open.length / this.settings.MUSTER_RUNNER_COMMANDS);
    return {
      runner: INCARNATION,
      disk: this.disk,
      status: this.drain.status,
      load: Math.min(1, Math.round(load * 100) / 100),
      copies,
      warm: [...this.warm],
    };
  }

  /** It waits for no other thread, since a heartbeat follows it. */
  measure(): void {
    for (const [id, takenAt] of this.expected) {
      if (performance.now() - takenAt < EXPECTED_MS) break;
      this.expected.delete(id);
    }
    const { dataDir, limits } = this.copies.services.stores;
    this.machine = Math.max(memoryUse(), diskUse(dataDir, limits.maxBytes));
  }

  expect({ id, workspaceId, source }: CopyToPlace): void {
    this.expected.delete(id);
    this.expected.set(id, performance.now());
    if (source.kind === 'git') this.noteWarm(workspaceId);
  }

  private noteWarm(workspaceId: string): void {
    const id = shortIdOf(workspaceId);
    this.warm.delete(id);
    this.warm.add(id);
    for (const oldest of [...this.warm].slice(0, -MOST_WARM_WORKSPACES)) this.warm.delete(oldest);
  }
}
