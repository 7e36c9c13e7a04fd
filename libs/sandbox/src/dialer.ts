import { type ChildProcess, spawn } from 'node:child_process';
import { Socket } from 'node:net';

const IDLE_MS = 5 * 60_000;
const CONNECT_MS = 10_000;

/** Begins a helper's script. Node emits no `disconnect` while a socket that it has sent waits for its acknowledgement. */
export const EXIT_WITH_PARENT = `process.stdin.on('close', () => process.exit()).resume();`;

// A paused socket reads nothing, so what a server says first is still there for whoever gets it.
const SCRIPT = `${EXIT_WITH_PARENT}
process.on('message', ({ id, port }) => {
  const dial = ([host, ...others]) => {
    if (!host) return process.send(id);
    const socket = net.connect({ host, port, noDelay: true, timeout: ${CONNECT_MS} }).pause();
    socket.on('timeout', () => socket.destroy(new Error())).on('error', () => dial(others));
    socket.on('connect', () => process.send(id, socket.setTimeout(0)));
  };
  dial(['127.0.0.1', '::1']);
})`;

/** A socket belongs to the network in which it was made, so a helper in there connects, and hands each socket out. */
export class Dialer {
  private readonly helper: ChildProcess;
  private readonly waiting = new Map<unknown, (socket?: Socket) => void>();
  private readonly idle = setTimeout(() => this.close(), IDLE_MS).unref();
  private lastId = 0;
  isClosed = false;

  /** `prefix` runs a command in the network. */
  constructor(prefix: readonly string[]) {
    const [program = '', ...args] = [...prefix, process.execPath, '-e', SCRIPT];
    this.helper = spawn(program, args, {
      env: { PATH: process.env.PATH },
      stdio: ['pipe', 'ignore', 'ignore', 'ipc'],
    });
    this.helper.on('error', () => this.close()).on('exit', () => this.close());
    this.helper.on('message', (id, socket) => {
      this.waiting.get(id)?.(socket instanceof Socket ? Object.assign(socket, { allowHalfOpen: true }) : undefined);
      this.waiting.delete(id);
    });
  }

  connect(port: number): Promise<Socket | undefined> {
    const id = ++this.lastId;
    this.idle.refresh();
    return new Promise((resolve) => {
      this.waiting.set(id, resolve);
      // One that could not be started has no channel, and its error closes this.
      if (this.helper.pid) this.helper.send({ id, port });
    });
  }

  /** The sockets that it has handed out stay open. */
  close(): void {
    this.isClosed = true;
    clearTimeout(this.idle);
    if (this.helper.pid) this.helper.kill('SIGKILL');
    for (const resolve of this.waiting.values()) resolve();
    this.waiting.clear();
  }
}
