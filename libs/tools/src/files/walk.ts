import fs, { type Stats } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { DRAFT_PREFIX } from './copy-files.ts';
import { Folder } from './folder.ts';

const SLICE_MS = 8;

export interface Walker {
  /** Whether to look at this path, and into it. */
  wants(path: string, isFolder: boolean): boolean | Promise<boolean>;
  /** `entry` reaches it through no link, until this returns. */
  visit(path: string, stats: Stats, entry: string): void;
}

/** Changes whenever a file does, unless that happens within one tick of the kernel's clock. */
export const stampOf = ({ mtimeMs, ctimeMs, size, ino }: Stats): string => `${mtimeMs} ${ctimeMs} ${size} ${ino}`;

/**
 * Visits everything under `root`, and passes over what goes away or is closed meanwhile.
 * Synchronous calls cost a fifth of the others here, so it uses those and pauses every few milliseconds.
 */
export async function walk(root: string, walker: Walker): Promise<void> {
  let pauseAt = performance.now() + SLICE_MS;
  async function walkIn(folder: Folder, prefix: string): Promise<void> {
    for (const listed of attempt(() => fs.readdirSync(folder.entry('.'), { withFileTypes: true })) ?? []) {
      const path = prefix + listed.name;
      const wanted = !listed.name.startsWith(DRAFT_PREFIX) && walker.wants(path, listed.isDirectory());
      if (wanted !== true && !(await wanted)) continue;
      const entry = folder.entry(listed.name);
      const stats = attempt(() => fs.lstatSync(entry));
      if (stats) walker.visit(path, stats, entry);
      if (stats?.isDirectory()) {
        await using child = await folder.child(listed.name).catch(() => null);
        if (child) await walkIn(child, `${path}/`);
      }
      if (performance.now() < pauseAt) continue;
      await setImmediate();
      pauseAt = performance.now() + SLICE_MS;
    }
  }
  await using top = await Folder.open(root, []);
  await walkIn(top, '');
}

export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
