import fs from 'node:fs';
import { listProc, readProc, unlessGone } from './proc.ts';
import type { Process } from './process-tree.ts';

/** Files that live in memory, whether or not a process has them mapped. */
export interface MemoryFiles {
  bytes: number;
  /** The inodes of the memfds among them. */
  memfds: ReadonlySet<number>;
}

const TMPFS_MOUNT = /^\d+ \d+ 0:(\d+) \S+ (\S+) .* - tmpfs /gm;

/** Each tmpfs that a process has, with the number that stat(2) gives its device. */
const tmpfsOf = (pid: number | 'self'): { device: number; path: string }[] =>
  Array.from(readProc(`${pid}/mountinfo`).matchAll(TMPFS_MOUNT), ([, minor, path = '']) => ({
    device: (Number(minor) % 256) + Math.floor(Number(minor) / 256) * 2 ** 20,
    path: path.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8))),
  }));

export const hostDevices = (): ReadonlySet<number> => new Set(tmpfsOf('self').map(({ device }) => device));

function bytesInTmpfs(tree: readonly Process[], ofHost: ReadonlySet<number>): number {
  const byDevice = new Map<number, number>();
  // The first process stays outside the sandbox.
  const byNamespace = new Map(
    tree
      .slice(1)
      .map(({ pid }) => [unlessGone(() => fs.readlinkSync(`/proc/${pid}/ns/mnt`)), pid] as const)
      .reverse(),
  );
  for (const pid of byNamespace.values())
    for (const { device, path } of tmpfsOf(pid)) {
      const reached = `/proc/${pid}/root${path}`;
      // Another mount may cover it.
      if (ofHost.has(device) || unlessGone(() => fs.statSync(reached).dev) !== device) continue;
      const use = unlessGone(() => fs.statfsSync(reached));
      if (use) byDevice.set(device, (use.blocks - use.bfree) * use.bsize);
    }
  return byDevice.values().reduce((sum, bytes) => sum + bytes, 0);
}

function openMemfds(tree: readonly Process[]): Map<number, number> {
  const byInode = new Map<number, number>();
  for (const { pid } of tree)
    for (const fd of listProc(`${pid}/fd`)) {
      const path = `/proc/${pid}/fd/${fd}`;
      const stats = unlessGone(() => fs.readlinkSync(path).startsWith('/memfd:') && fs.statSync(path));
      if (stats) byInode.set(stats.ino, stats.blocks * 512);
    }
  return byInode;
}

export function memoryFilesOf(tree: readonly Process[], ofHost: ReadonlySet<number>): MemoryFiles {
  const memfds = openMemfds(tree);
  return {
    bytes: memfds.values().reduce((sum, bytes) => sum + bytes, bytesInTmpfs(tree, ofHost)),
    memfds: new Set(memfds.keys()),
  };
}
