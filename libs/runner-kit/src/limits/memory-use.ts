import type { MemoryFiles } from './memory-files.ts';
import { bytesIn, listProc, numberIn, readProc, statOf } from './proc.ts';
import type { Process } from './process-tree.ts';

// What counts is what the kernel cannot take back. So address space that is only reserved does not, nor do files on disk.

const PF_FORKNOEXEC = 0x40;
/** In smaps, a mapping of shared memory that is in no folder: its inode, and this process's part in KiB. */
const NAMELESS_SHARED = /^\S+ ...s \S+ \S+ (\d+) +(?:\/memfd:|\/dev\/zero|\/SYSV|\[anon_shmem)[\s\S]*?^Pss: +(\d+)/gm;

const residentBytes = ({ status }: Process): number =>
  numberIn(status, 'RssAnon') === undefined
    ? bytesIn(status, 'VmRSS')
    : bytesIn(status, 'RssAnon', 'RssShmem', 'VmSwap', 'VmPTE');

/** Cheap, and never too low: a shared page counts once for each process that has it. */
export const roughUse = (tree: readonly Process[], files: MemoryFiles): number =>
  tree.reduce((sum, one) => sum + residentBytes(one), files.bytes);

/** Between vfork and exec a child reports all of its parent's memory as its own. That parent's thread waits in state D. */
function borrowsMemory({ pid }: Process): boolean {
  const { flags, parent } = statOf(pid);
  if (!(flags & PF_FORKNOEXEC)) return false;
  return listProc(`${parent}/task`).some((thread) => statOf(`${parent}/task/${thread}`).state === 'D');
}

function sharedBytes({ pid, status }: Process, { memfds }: MemoryFiles): number {
  if (!numberIn(status, 'RssShmem')) return 0;
  return readProc(`${pid}/smaps`)
    .matchAll(NAMELESS_SHARED)
    .reduce((sum, [, inode, kib]) => sum + (memfds.has(Number(inode)) ? 0 : 1024 * Number(kib)), 0);
}

function proportionalBytes(one: Process, files: MemoryFiles): number {
  if (borrowsMemory(one)) return 0;
  const rollup = readProc(`${one.pid}/smaps_rollup`);
  // It has ended, or the runner may not look that closely.
  if (!rollup) return residentBytes({ ...one, status: readProc(`${one.pid}/status`) });
  const own = numberIn(rollup, 'Pss_Anon') === undefined ? 'Pss' : 'Pss_Anon';
  return bytesIn(rollup, own, 'SwapPss') + bytesIn(one.status, 'VmPTE') + sharedBytes(one, files);
}

/** Each page counts once. The kernel walks all page tables for this. */
export const exactUse = (tree: readonly Process[], files: MemoryFiles): number =>
  tree.reduce((sum, one) => sum + proportionalBytes(one, files), files.bytes);

/** The same kinds of memory, on the whole machine. */
export function machineUse(): number {
  const text = readProc('meminfo');
  return bytesIn(text, 'AnonPages', 'Shmem', 'PageTables', 'SwapTotal') - bytesIn(text, 'SwapFree');
}
