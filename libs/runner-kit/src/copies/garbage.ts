import type { StoredCopy } from './stored-copy.ts';

const GARBAGE_BYTES = 16 * 2 ** 20;

export async function hasGrown({ history, origin }: StoredCopy): Promise<boolean> {
  return (await history.store.bytes()) > 2 * (origin.packedBytes ?? 0) + GARBAGE_BYTES;
}

/** Removes from a copy's snapshots all that no record and no blueprint needs. */
export async function collectGarbage(stored: StoredCopy): Promise<void> {
  const { base, blueprint, whole } = stored.origin;
  const isWholeCurrent = whole?.latest === stored.history.state()?.latest;
  if (whole && !isWholeCurrent) stored.note({ whole: { ...whole, latest: undefined, files: undefined } });
  const roots = [
    blueprint?.files,
    blueprint?.home,
    whole?.home,
    whole?.homes,
    isWholeCurrent ? whole?.files : undefined,
  ];
  await stored.history.collectGarbage([base, ...roots].filter((tree) => tree !== undefined));
  stored.note({ packedBytes: await stored.history.store.bytes() });
}
