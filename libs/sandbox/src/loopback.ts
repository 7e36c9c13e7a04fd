import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { Server } from 'node:net';
import { isRoot } from './account.ts';

// Root can enter a network namespace as it is. Anyone else first enters the user namespace that owns it.
const NAMESPACES = isRoot ? ['net'] : ['user', 'net'];

/** A network that has only a loopback, for several commands to share. Open descriptors keep it, and no process. */
export class Loopback {
  /** Put before a command line, it runs that in this network. */
  readonly enter: string[];

  private constructor(private readonly fds: number[]) {
    const entries = NAMESPACES.map((name, index) => `--${name}=/proc/${process.pid}/fd/${fds[index]}`);
    this.enter = ['nsenter', ...entries, '--preserve-credentials', '--'];
  }

  /** bubblewrap makes it, since that also brings the interface up. */
  static async open(bubblewrap: string): Promise<Loopback> {
    const options = [...NAMESPACES.map((name) => `--unshare-${name}`), '--die-with-parent', '--ro-bind', '/', '/'];
    const maker = spawn(bubblewrap, [...options, '/bin/sh', '-c', 'echo $$; read _'], { env: {} });
    try {
      const failed = once(maker, 'exit').then(() => null);
      const [pid] = (await Promise.race([once(maker.stdout, 'data'), failed])) ?? [];
      if (!pid) throw new Error(`The sandbox could not make a network: ${maker.stderr.read() ?? ''}`);
      return new Loopback(NAMESPACES.map((name) => fs.openSync(`/proc/${Number(String(pid))}/ns/${name}`, 'r')));
    } finally {
      maker.stdin.destroy();
    }
  }

  /** A socket belongs to the network in which it was made, so a helper makes one in there and hands it out. */
  async listen(port: number): Promise<Server> {
    const script = `const server = net.createServer().listen(${port}, '127.0.0.1', () => process.send('', server))`;
    const [program = '', ...args] = [...this.enter, process.execPath, '-e', script];
    const helper = spawn(program, args, {
      env: { PATH: process.env.PATH },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      timeout: 20_000,
    });
    const exited = once(helper, 'exit');
    const [, server] = await Promise.race([once(helper, 'message'), exited]);
    // While it lives, it could take connections too.
    helper.kill('SIGKILL');
    await exited;
    if (server instanceof Server) return server;
    throw new Error(`The sandbox's proxy could not listen on port ${port}, which a background process may have taken.`);
  }

  close(): void {
    for (const fd of this.fds) fs.closeSync(fd);
  }
}
