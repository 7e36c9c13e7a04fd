import fs from 'node:fs';
import { freemem, totalmem } from 'node:os';

/** A container's use of memory counts the cache of files, which the kernel gives up when it must. */
function cachedBytes(): number {
  try {
    const lines = fs.readFileSync('/sys/fs/cgroup/memory.stat', 'utf8').matchAll(/^(?:in)?active_file (\d+)$/gm);
    return lines.reduce((sum, [, bytes]) => sum + Number(bytes), 0);
  } catch {
    return 0;
  }
}

/** From 0 to 1: of the machine's memory, or of a container's limit if that is scarcer. */
export function memoryUse(): number {
  const ofMachine = 1 - freemem() / totalmem();
  const limit = process.constrainedMemory();
  if (!limit || limit >= totalmem()) return ofMachine;
  return Math.max(ofMachine, 1 - (process.availableMemory() + cachedBytes()) / limit);
}

/** From 0, while there is room for one more copy of the largest size, to 1. */
export function diskUse(folder: string, copyBytes: number): number {
  const { bavail, blocks, bsize } = fs.statfsSync(folder);
  return blocks ? Math.max(0, 1 - (bavail * bsize) / Math.min(blocks * bsize, copyBytes)) : 0;
}
