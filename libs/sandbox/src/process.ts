import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import type { EventEmitter } from 'node:events';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { takePipe } from './pipes.ts';

const DRAIN_MS = 1000;

export type Stream = 'stdout' | 'stderr';

export interface Watch {
  timeoutMs: number;
  signal: AbortSignal;
  onOutput(bytes: Buffer, stream: Stream): void;
  /** Without it, the input is closed. */
  input?: Readable | undefined;
  /** A second input, on the descriptor that the variable SIDE_INPUT names. */
  sideInput?: Readable | undefined;
  /** For an interactive shell: it says when one of its commands has ended. */
  prompts?: EventEmitter<{ prompt: [] }>;
  /** Asked after each piece of output. While its answer is pending, no more is read. */
  whenReady?(): Promise<unknown> | undefined;
  /** Those with the same account share one memory limit. Without it, the command has a limit to itself. */
  account?: string | undefined;
  /** Gets the first process, before that has started any other. */
  onStart?(pid: number): void;
}

export type Exit =
  /** `leftRunning` names the processes that had to be ended with it. */
  | { kind: 'exited'; code: number; leftRunning: string[] }
  | { kind: 'timed-out' }
  /** `why` is the signal's reason, if that is a text. With `isFailure`, nobody asked for the stop. */
  | { kind: 'stopped'; why: string | undefined; isFailure?: true };

export interface Launch {
  program: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** Passed on from descriptor 3 upwards. */
  fds: number[];
  /** It waits for this on the descriptor after those, and ends if that closes without it. */
  goAhead?: string | undefined;
}

export const stoppedBy = ({ reason }: AbortSignal): Exit => ({
  kind: 'stopped',
  why: typeof reason === 'string' ? reason : undefined,
});

interface PipeEnds {
  /** The child's end. */
  fd: number;
  socket: Socket;
  closed: Promise<unknown>;
}

function pipeEnds(fd: number, socket: Socket): PipeEnds {
  return { fd, socket, closed: new Promise((resolve) => socket.on('close', resolve).on('error', resolve)) };
}

async function outputPipe(stream: Stream, { onOutput, whenReady }: Watch, exited: AbortSignal): Promise<PipeEnds> {
  const { readFd, writeFd } = await takePipe();
  const socket = new Socket({ fd: readFd, readable: true, writable: false });
  socket.on('data', (bytes: Buffer) => {
    onOutput(bytes, stream);
    const ready = exited.aborted ? undefined : whenReady?.();
    if (!ready) return;
    socket.pause();
    void ready.then(() => socket.resume());
  });
  // What is left in the pipe has a bound, and would be lost if it waited for a slow reader.
  exited.addEventListener('abort', () => socket.resume());
  return pipeEnds(writeFd, socket);
}

async function inputPipe(input: Readable): Promise<PipeEnds> {
  const { readFd, writeFd } = await takePipe();
  const socket = new Socket({ fd: writeFd, readable: false, writable: true });
  // A pipe cannot be half closed, so only closing it tells the child that the input has ended.
  input.once('end', () => socket.write('', () => socket.destroy())).pipe(socket, { end: false });
  return pipeEnds(readFd, socket);
}

/** Node makes a child's first three descriptors block, and no other. */
function makeBlocking(ends: PipeEnds): void {
  const fd = openSync(`/proc/self/fd/${ends.fd}`, 'r');
  closeSync(ends.fd);
  ends.fd = fd;
}

function send(text: string, to: ChildProcess['stdio'][number]): void {
  if (!(to instanceof Socket)) return;
  // The write is done at once, where `end` would wait for the event loop.
  to.on('error', () => {}).write(text);
  to.destroy();
}

/** Runs a program, and ends its whole process group with it. */
export async function runProcess({ program, args, fds, goAhead, ...options }: Launch, watch: Watch): Promise<Exit> {
  const exited = new AbortController();
  const outputs: PipeEnds[] = [];
  const inputs: PipeEnds[] = [];
  const openInput = async (from: Readable): Promise<PipeEnds> => {
    const ends = await inputPipe(from);
    inputs.push(ends);
    return ends;
  };
  let exit: Exit | undefined;
  let pid: number | undefined;
  const killGroup = (): boolean => {
    try {
      return pid !== undefined && process.kill(-pid, 'SIGKILL');
    } catch {
      return false;
    }
  };
  const end = (how: Exit): void => {
    exit ??= how;
    killGroup();
  };
  const stop = (): void => end(stoppedBy(watch.signal));
  const timer = setTimeout(() => end({ kind: 'timed-out' }), watch.timeoutMs);
  watch.signal.addEventListener('abort', stop);
  try {
    for (const stream of ['stdout', 'stderr'] as const) outputs.push(await outputPipe(stream, watch, exited.signal));
    const input = watch.input && (await openInput(watch.input));
    const side = watch.sideInput && (await openInput(watch.sideInput));
    if (side) makeBlocking(side);
    if (exit) return exit;
    if (watch.signal.aborted) return stoppedBy(watch.signal);
    const stdio: StdioOptions = [input?.fd ?? 'ignore', ...outputs.map(({ fd }) => fd), ...fds];
    const goAheadAt = goAhead && stdio.push('pipe') - 1;
    const env = side ? { ...options.env, SIDE_INPUT: String(stdio.push(side.fd) - 1) } : options.env;
    const child = spawn(program, args, { ...options, env, detached: true, stdio });
    pid = child.pid;
    await once(child, 'spawn');
    if (pid) watch.onStart?.(pid);
    if (goAheadAt) send(goAhead, child.stdio[goAheadAt]);
    const [code, signal] = await once(child, 'exit');
    const leftRunning = killGroup() ? ['a process'] : [];
    exit ??= { kind: 'exited', code: typeof code === 'number' ? code : 128 + signalNumber(signal), leftRunning };
    return exit;
  } finally {
    clearTimeout(timer);
    watch.signal.removeEventListener('abort', stop);
    exited.abort();
    for (const { fd } of [...inputs, ...outputs]) closeSync(fd);
    for (const { socket } of inputs) socket.destroy();
    // Without a sandbox, something that left the group can hold the pipes open.
    const giveUp = setTimeout(() => outputs.map(({ socket }) => socket.destroy()), DRAIN_MS);
    await Promise.all(outputs.map(({ closed }) => closed));
    clearTimeout(giveUp);
  }
}

const signalNumber = (name: unknown): number =>
  Object.entries(constants.signals).find(([known]) => known === name)?.[1] ?? 0;
