import { listProc, numberIn, readProc, statOf } from './proc.ts';

export interface Process {
  pid: number;
  /** The text of /proc/PID/status. */
  status: string;
}

export type ChildrenOf = (process: Process) => number[];

/** In a sandbox an orphan goes to the sandbox's own init, so these lists lead to every process. */
export const listedChildren: ChildrenOf = ({ pid, status }) =>
  (numberIn(status, 'Threads') === 1 ? [pid] : listProc(`${pid}/task`)).flatMap(
    (thread) => readProc(`${pid}/task/${thread}/children`).match(/\d+/g)?.map(Number) ?? [],
  );

/** Reads all of the machine's processes, and also gives the leader of a session that session's orphans. */
export function searchedChildren(): ChildrenOf {
  const all = listProc('')
    .filter((name) => /^\d/.test(name))
    .map((name) => ({ pid: Number(name), ...statOf(name) }));
  const byParent = Map.groupBy(all, ({ parent }) => parent);
  const bySession = Map.groupBy(all, ({ session }) => session);
  return ({ pid }) => [...(byParent.get(pid) ?? []), ...(bySession.get(pid) ?? [])].map((child) => child.pid);
}

/** A process and all below it. */
export function treeOf(root: number, childrenOf: ChildrenOf): Process[] {
  const tree: Process[] = [];
  const pids = new Set([root]);
  for (const pid of pids) {
    const found = { pid, status: readProc(`${pid}/status`) };
    if (!found.status) continue;
    tree.push(found);
    for (const child of childrenOf(found)) pids.add(child);
  }
  return tree;
}
