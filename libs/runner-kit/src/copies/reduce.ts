import { Refusal } from '@muster/contracts';
import { named, type RawPath, type Tree } from '@muster/workspace';
import { exists } from '../folders.ts';
import type { Confinement } from '../sandbox/confinement.ts';
import { withIndexChanges } from './index-changes.ts';
import type { OpenCopy } from './open-copy.ts';
import { INDEX } from './stored-copy.ts';

/** The latest snapshot, with the large files and the changes of a clone's index, or else that index whole. */
export async function wholeOf(opened: OpenCopy, confinement: Confinement): Promise<{ tree: Tree; missing: RawPath[] }> {
  const { scanner } = opened;
  const whole = await scanner.scanEverything();
  if (!scanner.options.without?.includes(INDEX)) return whole;
  const tree = await withIndexChanges(whole.tree, opened, confinement);
  return tree ? { ...whole, tree } : scanner.scanEverything([INDEX]);
}

/** Takes what another runner needs beside the latest snapshot. Nothing else may use the scanner meanwhile. Returns what has no copy. */
export async function noteWhole(opened: OpenCopy, confinement: Confinement): Promise<RawPath[]> {
  const { stored, scanner } = opened;
  const { tree: files, missing } = await wholeOf(opened, confinement);
  const home = (await opened.snapshotHome()).tree;
  const homes = (await exists(stored.at('homes'))) ? (await opened.snapshotHome('homes')).tree : undefined;
  stored.note({ whole: { latest: scanner.latest, files, home, homes, setup: await stored.marks.read('setup') } });
  return missing;
}

/** Stores all that is needed to make a copy again. Returns false if it is in use. */
export function reduce(opened: OpenCopy, confinement: Confinement, isStillIdle: () => boolean): Promise<boolean> {
  const { tracker, scanner, stored } = opened;
  return tracker.finish(async () => {
    await scanner.scan();
    for await (const record of stored.history.records.all()) await tracker.classify(record);
    const files = await wholeOf(opened, confinement);
    const home = await opened.snapshotHome();
    const missing = [...files.missing, ...home.missing.map((path) => `~/${path}`)];
    if (missing.length)
      throw new Refusal('conflict', `The working copy stays on disk, since no copy can be kept of ${named(missing)}.`);
    if (!isStillIdle() || !stored.history.records.flush()) return false;
    stored.note({ blueprint: { files: files.tree, home: home.tree }, whole: undefined });
    return true;
  });
}
