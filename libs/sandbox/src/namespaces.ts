import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { promisify } from 'node:util';

const FILES = { user: 'ns/user', net: 'ns/net', mount: 'ns/mnt', root: 'root' };
type Part = keyof typeof FILES;

/** The command that `Namespaces.open` wants run in the new namespaces. */
export const WAIT = ['/bin/sh', '-c', 'echo $$; read _'];

/** Namespaces that open descriptors keep, and no process. So they end with this one. */
export class Namespaces {
  private constructor(private fds: ReadonlyMap<Part, number>) {}

  /** `maker` makes them, and runs `WAIT` in there. */
  static async open(parts: readonly Part[], [program = '', ...args]: readonly string[]): Promise<Namespaces> {
    const maker = spawn(program, args, { env: { PATH: process.env.PATH } });
    await once(maker, 'spawn');
    try {
      const failed = once(maker, 'exit').then(() => null);
      const [pid] = (await Promise.race([once(maker.stdout, 'data'), failed])) ?? [];
      if (!pid) throw new Error(`The sandbox could not make a namespace: ${maker.stderr.read() ?? ''}`);
      return new Namespaces(
        new Map(parts.map((part) => [part, fs.openSync(`/proc/${Number(String(pid))}/${FILES[part]}`, 'r')])),
      );
    } finally {
      maker.stdin.destroy();
    }
  }

  /** A path by which this process and its children reach one. */
  pathOf(part: Part): string {
    if (!this.fds.has(part)) throw new Error(`The ${part} namespace has been closed.`);
    return `/proc/${process.pid}/fd/${this.fds.get(part)}`;
  }

  /** The option of `nsenter` for each of these that it has. */
  options(...parts: Part[]): string[] {
    return parts.flatMap((part) => (this.fds.has(part) ? `--${part}=${this.pathOf(part)}` : []));
  }

  /** Off the event loop, since whoever lets go of an overlay last waits until its whole disk is synced. */
  async close(): Promise<void> {
    const { fds } = this;
    this.fds = new Map();
    for (const fd of fds.values()) await promisify(fs.close)(fd);
  }
}

/** Put before a command line, it runs that in the namespaces that these options name. */
export const nsenterPrefix = (options: readonly string[]): string[] =>
  options.length ? ['nsenter', ...new Set(options), '--preserve-credentials', '--'] : [];

/** A path as the processes in a mount namespace have it, from the one by which others reach it there. */
export const withinNamespace = (path: string): string => path.replace(/^\/proc\/\d+\/fd\/\d+(?=\/)/, '');
