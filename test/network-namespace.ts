import { spawn } from 'node:child_process';
import { once } from 'node:events';

export const IP = { title: 'ip', names: ['ip'], oldest: [4, 0], debian: 'iproute2', versionOption: '-V' };

/** A network that has only loopback. It lasts as long as a process that waits for this one's end. */
export class NetworkNamespace {
  #children = [];

  static async open(ip) {
    const namespace = new NetworkNamespace();
    const holder = spawn('unshare', ['--net', 'sh', '-c', '"$0" link set lo up && echo && exec cat', ip.path], {
      env: { PATH: process.env.PATH, ...ip.env },
    });
    namespace.#children.push(holder);
    await once(holder.stdout, 'data');
    namespace.enter = ['nsenter', '--net', '--target', String(holder.pid), '--'];
    return namespace;
  }

  start(argv, env) {
    const child = spawn(this.enter[0], [...this.enter.slice(1), ...argv], { cwd: '/', env });
    const started = { said: '' };
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (bytes) => {
        started.said += bytes;
      });
    this.#children.push(child);
    return started;
  }

  close() {
    for (const child of this.#children) child.kill('SIGKILL');
  }
}
