import fs from 'node:fs';
import { getPriority, setPriority } from 'node:os';
import { readProc, statOf, unlessGone } from './proc.ts';
import type { Process } from './process-tree.ts';

const KILLED_FIRST = '1000';
const NICEST = 19;

const offerToOomKiller = (pid: number): void =>
  unlessGone(() => fs.writeFileSync(`/proc/${pid}/oom_score_adj`, KILLED_FIRST));

/** For a command's first process, from which all others inherit both. */
export function lowerPriority(pid: number, nice: number): void {
  offerToOomKiller(pid);
  unlessGone(() => setPriority(pid, Math.min(getPriority() + nice, NICEST)));
}

/** Holds running commands to their low priority. */
export class Priorities {
  private readonly nice: number;
  /** A process of each session whose group has yet to be made nice. */
  private readonly waiting = new Map<number, number>();

  constructor(nice: number) {
    this.nice = nice;
  }

  check(tree: readonly Process[]): void {
    // Only a runner with CAP_SYS_RESOURCE sets a score that the process cannot lower.
    for (const { pid } of tree) if (readProc(`${pid}/oom_score_adj`).trim() !== KILLED_FIRST) offerToOomKiller(pid);
    // Under autogroup scheduling each setsid makes a group with a full share, and a process's nice counts only within it.
    for (const [session, pid] of new Map(this.nice ? tree.map(({ pid }) => [statOf(pid).session, pid]) : []))
      if (Number(/nice (-?\d+)/.exec(readProc(`${pid}/autogroup`))?.[1]) < this.nice) this.waiting.set(session, pid);
  }

  /** The kernel takes ten of these a second from anyone but root, so the rest wait for the next call. */
  lowerGroups(): void {
    for (const [session, pid] of this.waiting) {
      try {
        if (statOf(pid).session === session) fs.writeFileSync(`/proc/${pid}/autogroup`, String(this.nice));
      } catch (error) {
        if (Reflect.get(Object(error), 'code') === 'EAGAIN') return;
      }
      this.waiting.delete(session);
    }
  }
}
