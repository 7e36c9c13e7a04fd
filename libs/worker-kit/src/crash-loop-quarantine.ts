import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { type Claim, CRASH_LIMITS } from '@muster/db';

/** How long those with equal counts of crashes may take to begin, all together. */
const LINE_MS = 4000;
/** Those with more crashes have more to lose, and get what is left of this since their worker was last heard from. */
const RESUMED_BY_MS = 13_000;

interface Quarantined {
  beginBy: number;
  begin(): void;
  passed: Promise<unknown>;
}

/**
 * Sessions that keep being on workers that die begin one after another. If the culprit kills this worker too, those
 * behind it have not begun, and are not blamed. They then have fewer crashes than it, and it is given up before them,
 * so each count has a line of its own, and no line waits for another.
 */
export class CrashLoopQuarantine {
  private readonly lines = new Map<number, Quarantined[]>();

  /** Resolves when the session may begin. The next follows once this one has `passed`, or has had its share of the time. */
  enter({ crashCount, silentMs }: Pick<Claim, 'crashCount' | 'silentMs'>, passed: Promise<unknown>): Promise<void> {
    const { promise, resolve: begin } = Promise.withResolvers<void>();
    const waitMs = crashCount > CRASH_LIMITS.quarantine ? Math.max(RESUMED_BY_MS - silentMs, LINE_MS) : LINE_MS;
    const line = this.lines.get(crashCount) ?? this.openLine(crashCount);
    // By chance, so that the same innocent session is not ahead of the culprit each time.
    line.splice(Math.floor(Math.random() * (line.length + 1)), 0, {
      beginBy: performance.now() + waitMs,
      begin,
      passed,
    });
    return promise;
  }

  private openLine(crashCount: number): Quarantined[] {
    const line: Quarantined[] = [];
    this.lines.set(crashCount, line);
    void this.admitAll(crashCount, line);
    return line;
  }

  private async admitAll(crashCount: number, line: Quarantined[]): Promise<void> {
    // The rest of a sweep's claims arrive in the same tick.
    await setImmediate();
    for (let next = line.shift(); next; next = line.shift()) {
      next.begin();
      if (!line.length) break;
      const leftMs = line.reduce((first, { beginBy }) => Math.min(first, beginBy), Infinity) - performance.now();
      if (leftMs > 0) await Promise.race([next.passed, sleep(leftMs / line.length, undefined, { ref: false })]);
    }
    this.lines.delete(crashCount);
  }
}
