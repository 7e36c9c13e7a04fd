import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { Server, type Socket } from 'node:net';
import { promisify } from 'node:util';
import { isRoot } from './account.ts';
import { Dialer, EXIT_WITH_PARENT } from './dialer.ts';
import { Namespaces, nsenterPrefix, WAIT } from './namespaces.ts';

/** Of the kernel's tables, the ports in state 0A, which is LISTEN. */
const LISTENING = String.raw`s/^ *[0-9]+: [0-9A-F]+:([0-9A-F]{4}) [0-9A-F:]+ 0A .*/\1/p`;

/** A network that has only a loopback, for several commands to share. */
export class Loopback {
  private dialer: Dialer | undefined;

  private constructor(
    private readonly own: Namespaces,
    private readonly user: Namespaces,
  ) {}

  /**
   * bubblewrap makes it, since that also brings the interface up. Root can enter a network namespace as it is. Anyone
   * else first enters the user namespace that owns it, or `user`, within which that is made.
   */
  static async open(bubblewrap: string, user: Namespaces | undefined): Promise<Loopback> {
    const parts = isRoot ? (['net'] as const) : (['user', 'net'] as const);
    const options = [...parts.map((name) => `--unshare-${name}`), '--die-with-parent', '--ro-bind', '/', '/'];
    const own = await Namespaces.open(parts, [
      ...nsenterPrefix(user?.options('user') ?? []),
      bubblewrap,
      ...options,
      ...WAIT,
    ]);
    return new Loopback(own, user ?? own);
  }

  /** For `nsenter`. */
  get options(): string[] {
    return [...this.user.options('user'), ...this.own.options('net')];
  }

  /** A socket belongs to the network in which it was made, so a helper makes one in there and hands it out. */
  async listen(port: number): Promise<Server> {
    const script = `${EXIT_WITH_PARENT}
      const server = net.createServer().listen(${port}, '127.0.0.1', () => process.send('', server))`;
    const [program = '', ...args] = [...nsenterPrefix(this.options), process.execPath, '-e', script];
    const helper = spawn(program, args, {
      env: { PATH: process.env.PATH },
      stdio: ['pipe', 'ignore', 'ignore', 'ipc'],
      timeout: 20_000,
    });
    await once(helper, 'spawn');
    const exited = once(helper, 'exit');
    const [, server] = await Promise.race([once(helper, 'message'), exited]);
    // While it lives, it could take connections too.
    helper.kill('SIGKILL');
    await exited;
    if (server instanceof Server) return server;
    throw new Error(`The sandbox's proxy could not listen on port ${port}, which a background process may have taken.`);
  }

  /** Undefined if nothing listens on the port, at 127.0.0.1 or at ::1. */
  connect(port: number): Promise<Socket | undefined> {
    if (!this.dialer || this.dialer.isClosed) this.dialer = new Dialer(nsenterPrefix(this.options));
    return this.dialer.connect(port);
  }

  async listeningPorts(): Promise<number[]> {
    const tables = ['/proc/net/tcp', '/proc/net/tcp6'].filter(existsSync);
    const [program = '', ...args] = [...nsenterPrefix(this.options), 'sed', '-En', LISTENING, ...tables];
    // The network may close meanwhile, and then has no ports.
    const { stdout } = await promisify(execFile)(program, args, {
      env: { PATH: process.env.PATH },
      timeout: 5000,
    }).catch(() => ({ stdout: '' }));
    return [...new Set(stdout.match(/\w+/g))].map((hex) => Number.parseInt(hex, 16)).sort((a, b) => a - b);
  }

  close(): Promise<void> {
    this.dialer?.close();
    return this.own.close();
  }
}
