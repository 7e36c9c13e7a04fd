import { execFile } from 'node:child_process';
import { statfsSync } from 'node:fs';
import { isShortage, Refusal } from '@muster/contracts';

const STALE_MS = 60_000;
const WATCH_MS = 500;
const MEASURE_MS = 5 * 60_000;
/** Over the limit, commands may still remove things, but write only crumbs. */
const CRUMB_BYTES = 4096;

interface Measure {
  used: number;
  /** On the whole file system, just before. */
  free: number;
  at: number;
}

/** The bytes that folders take on disk. du fails over a file that goes away under it, and still gives its sums. */
export function measure(folders: readonly string[]): Promise<number> {
  return new Promise((resolve, reject) =>
    execFile('du', ['-skxc', '--', ...folders], { timeout: MEASURE_MS }, (error, output) =>
      isShortage(error) ? reject(error) : resolve(Number(/(\d+)\s\S+\s*$/.exec(output)?.[1] ?? 0) * 1024),
    ),
  );
}

/**
 * Holds a working copy to its size without a quota, which would need root and a prepared file system.
 * The copy cannot have grown by more than the disk has filled, so it is seldom measured.
 */
export class DiskUse {
  private last: Measure | undefined;
  private measuring: Promise<Measure> | undefined;

  /** Until it has been measured itself, it goes by what is known of `like`. */
  constructor(
    private readonly folders: readonly [string, ...string[]],
    private readonly limitBytes: number,
    like?: DiskUse,
    private readonly name = 'The working copy',
  ) {
    if (like?.last)
      this.last = { ...like.last, at: Math.min(like.last.at, performance.now() - STALE_MS + WATCH_MS * 10) };
  }

  get overLimit(): string {
    return `${this.name} is over its limit of ${this.limitBytes / 2 ** 20} MiB on disk. Delete files that are not needed.`;
  }

  /** Spares a new copy's first command the count. Its caches are counted soon after. */
  assume(used: number): void {
    this.last = { used, free: this.freeBytes(), at: performance.now() - STALE_MS + WATCH_MS * 10 };
  }

  /** Negative when it is over the limit. It may be too low, but not if `wanted` bytes would fit. */
  async room(wanted = 0): Promise<number> {
    const { last } = this;
    const room = last ? this.limitBytes - last.used - Math.max(last.free - this.freeBytes(), 0) : -1;
    // What others delete can hide this copy's growth.
    if (last && performance.now() - last.at > STALE_MS) void this.measure();
    return room >= wanted ? room : this.limitBytes - (await this.measure()).used;
  }

  async admit(bytes: number): Promise<void> {
    if ((await this.room(bytes)) < bytes)
      throw new Refusal('too_large', `Nothing was written. ${this.overLimit.replace('is over', 'would go over')}`);
  }

  /** Gives the largest file that a command may write, and calls back if the copy grows past the limit while it runs. */
  async watch(onOver: () => void): Promise<Disposable & { maxFileBytes: number; isOver: boolean }> {
    const atStart = await this.room();
    const timer = setInterval(async () => (await this.room()) < Math.min(atStart - 2 ** 20, 0) && onOver(), WATCH_MS);
    const isOver = atStart < 0;
    return {
      isOver,
      maxFileBytes: isOver ? CRUMB_BYTES : this.limitBytes,
      [Symbol.dispose]: () => clearInterval(timer),
    };
  }

  private freeBytes(): number {
    try {
      const { bfree, bsize } = statfsSync(this.folders[0]);
      return bfree * bsize;
    } catch {
      return 0;
    }
  }

  private measure(): Promise<Measure> {
    const free = this.freeBytes();
    this.measuring ??= measure(this.folders)
      .then((used) => {
        this.last = { used, free, at: performance.now() };
        return this.last;
      })
      .finally(() => {
        this.measuring = undefined;
      });
    return this.measuring;
  }
}
