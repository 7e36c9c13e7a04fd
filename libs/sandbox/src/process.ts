import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { Socket } from 'node:net';
import { constants } from 'node:os';
import { takePipe } from './pipes.ts';

const DRAIN_MS = 1000;

export interface Watch {
  timeoutMs: number;
  signal: AbortSignal;
  /** Gets stdout and stderr together, in the order in which they were written. */
  onOutput(bytes: Buffer): void;
}

export type Exit = { kind: 'exited'; code: number } | { kind: 'timed-out' } | { kind: 'stopped' };

export interface Launch {
  program: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** Passed on from descriptor 3 upwards. */
  fds: number[];
  uid?: number;
  gid?: number;
}

/** Runs a program with closed input, and ends its whole process group with it. */
export async function runProcess({ program, args, fds, ...options }: Launch, watch: Watch): Promise<Exit> {
  const { readFd, writeFd } = await takePipe();
  const output = new Socket({ fd: readFd, readable: true, writable: false }).on('data', watch.onOutput);
  const drained = new Promise((resolve) => output.on('close', resolve).on('error', resolve));
  let exit: Exit | undefined;
  let pid: number | undefined;
  const killGroup = (): void => {
    try {
      if (pid) process.kill(-pid, 'SIGKILL');
    } catch {
      // All of it has ended already.
    }
  };
  const end = (kind: 'timed-out' | 'stopped'): void => {
    exit ??= { kind };
    killGroup();
  };
  const stop = (): void => end('stopped');
  const timer = setTimeout(end, watch.timeoutMs, 'timed-out');
  watch.signal.addEventListener('abort', stop);
  try {
    if (watch.signal.aborted) return { kind: 'stopped' };
    const child = spawn(program, args, { ...options, detached: true, stdio: ['ignore', writeFd, writeFd, ...fds] });
    pid = child.pid;
    const [code, signal] = await once(child, 'exit');
    exit ??= { kind: 'exited', code: typeof code === 'number' ? code : 128 + signalNumber(signal) };
    return exit;
  } finally {
    clearTimeout(timer);
    watch.signal.removeEventListener('abort', stop);
    killGroup();
    closeSync(writeFd);
    // Without a sandbox, something that left the group can hold the pipe open.
    const giveUp = setTimeout(() => output.destroy(), DRAIN_MS);
    await drained;
    clearTimeout(giveUp);
  }
}

const signalNumber = (name: unknown): number =>
  Object.entries(constants.signals).find(([known]) => known === name)?.[1] ?? 0;
