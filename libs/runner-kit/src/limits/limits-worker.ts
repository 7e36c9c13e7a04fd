import fs from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { hostDevices, memoryFilesOf } from './memory-files.ts';
import { exactUse, machineUse, roughUse } from './memory-use.ts';
import type { Excess, ToWatcher, WatcherData } from './messages.ts';
import { Priorities } from './priority.ts';
import { type ChildrenOf, listedChildren, type Process, searchedChildren, treeOf } from './process-tree.ts';

// An account cannot take memory unless the machine's use grows. So each tick reads only that, and an account is measured
// once the machine has grown by as much as the account had left. What others free can hide that, so it is also measured
// at growing intervals.

const TICK_MS = 25;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 5000;
/** An account rests for this many times what its measure took, so that it cannot keep the thread busy. */
const REST_FACTOR = 4;
const LONGEST_REST_MS = 1000;

interface Account {
  /** By their first processes. */
  commands: Map<number, { startedAt: number; dueAt: number }>;
  /** The value of `grown` at which it may be over the limit. */
  fullAt: number;
  restsUntil: number;
}

interface Use {
  pid: number;
  tree: Process[];
  bytes: number;
}

const { memoryBytes, nice, isSandboxed }: WatcherData = workerData;
const hasLists = isSandboxed && fs.existsSync(`/proc/${process.pid}/task/${process.pid}/children`);
const priorities = new Priorities(nice);
const accounts = new Map<string, Account>();
const accountOf = new Map<number, string>();
let ticking: NodeJS.Timeout | undefined;
let lastUse = 0;
/** All that the machine's use has risen by, whatever it fell by in between. */
let grown = 0;

const totalOf = (uses: readonly Use[]): number => uses.reduce((sum, { bytes }) => sum + bytes, 0);

function start(pid: number, name: string): void {
  if (!ticking) lastUse = machineUse();
  ticking ??= setInterval(tick, TICK_MS);
  const account = accounts.get(name) ?? { commands: new Map(), fullAt: grown + memoryBytes, restsUntil: 0 };
  const now = performance.now();
  account.commands.set(pid, { startedAt: now, dueAt: now + FIRST_PAUSE_MS });
  accounts.set(name, account);
  accountOf.set(pid, name);
}

function forget(pid: number): void {
  const name = accountOf.get(pid) ?? '';
  const commands = accounts.get(name)?.commands;
  accountOf.delete(pid);
  commands?.delete(pid);
  if (!commands?.size) accounts.delete(name);
  if (accounts.size) return;
  clearInterval(ticking);
  ticking = undefined;
}

function measure({ commands }: Account, childrenOf: ChildrenOf, ofHost: ReadonlySet<number>): Use[] {
  let uses: Use[] = [];
  // Pages move between processes as they fork and end, and may be met twice. So a second exact count must agree.
  for (const count of [roughUse, exactUse, exactUse]) {
    uses = Array.from(commands.keys(), (pid) => {
      const tree = treeOf(pid, childrenOf);
      return { pid, tree, bytes: count(tree, memoryFilesOf(tree, ofHost)) };
    });
    if (totalOf(uses) <= memoryBytes) break;
  }
  return uses;
}

function check(account: Account, childrenOf: ChildrenOf, ofHost: ReadonlySet<number>): void {
  const began = performance.now();
  const uses = measure(account, childrenOf, ofHost);
  const accountBytes = totalOf(uses);
  account.fullAt = grown + memoryBytes - accountBytes;
  const [largest] = uses.sort((a, b) => b.bytes - a.bytes);
  if (largest && accountBytes > memoryBytes) {
    const { pid, tree, bytes: ownBytes } = largest;
    const excess: Excess = { pid, processes: tree.map((one) => one.pid), ownBytes, accountBytes };
    parentPort?.postMessage(excess);
    forget(pid);
    return;
  }
  const now = performance.now();
  account.restsUntil = now + Math.min(REST_FACTOR * (now - began), LONGEST_REST_MS);
  for (const { pid, tree } of uses) {
    const command = account.commands.get(pid);
    if (!command || command.dueAt > now) continue;
    command.dueAt = now + Math.min(now - command.startedAt, LONGEST_PAUSE_MS);
    priorities.check(tree);
  }
}

function tick(): void {
  const use = machineUse();
  grown += Math.max(use - lastUse, 0);
  lastUse = use;
  const now = performance.now();
  const due = [...accounts.values()].filter(
    ({ commands, fullAt, restsUntil }) =>
      now >= restsUntil && (grown > fullAt || commands.values().some(({ dueAt }) => dueAt <= now)),
  );
  if (due.length) {
    const childrenOf = hasLists ? listedChildren : searchedChildren();
    const ofHost = hostDevices();
    for (const account of due) check(account, childrenOf, ofHost);
  }
  priorities.lowerGroups();
}

parentPort?.on('message', (message: ToWatcher) =>
  message.kind === 'started' ? start(message.pid, message.account) : forget(message.pid),
);
