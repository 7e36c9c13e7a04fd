import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

export const IP = { title: 'ip', names: ['ip'], oldest: [4, 0], debian: 'iproute2', versionOption: '-V' };

/** Network namespaces on bridges. All of them lie in a namespace of their own, so the machine's network is not touched. */
export class Hosts {
  all = [];
  #children = [];
  #networks = [];
  #switch;

  constructor(scratch, ip) {
    Object.assign(this, { scratch, ip });
  }

  /** A host on these networks. Others on them know it by `name`. */
  async add(name, networks) {
    this.#switch ??= await this.#namespace();
    const [pid, number] = [await this.#namespace(), this.all.length + 1];
    const addresses = {};
    for (const network of networks) {
      if (!this.#networks.includes(network)) {
        this.#networks.push(network);
        this.#ip(this.#switch, `link add ${network}-br up type bridge`);
      }
      const link = `${network}-${number}`;
      addresses[network] = `10.0.${this.#networks.indexOf(network)}.${number}`;
      this.#ip(this.#switch, `link add ${link} up master ${network}-br type veth peer name ${network}-in netns ${pid}`);
      this.#ip(pid, `address add ${addresses[network]}/24 dev ${network}-in\nlink set ${network}-in up`);
    }
    this.#ip(pid, 'link set lo up');
    this.all.push({ name, pid, addresses });
    return this.all.at(-1);
  }

  /** A file for /etc/hosts, with those that it shares a network with. */
  namesFor({ pid, addresses }) {
    const lines = this.all.flatMap((other) => {
      const shared = Object.keys(addresses).find((network) => other.addresses[network]);
      return shared ? `${other.addresses[shared]} ${other.name}\n` : [];
    });
    const path = join(this.scratch, `hosts-${pid}`);
    fs.writeFileSync(path, `127.0.0.1 localhost\n${lines.join('')}`, { mode: 0o644 });
    return path;
  }

  start({ pid }, argv, env) {
    const child = spawn('nsenter', ['--net', '--target', String(pid), '--', ...argv], { cwd: '/', env });
    const started = { child, said: '', exited: once(child, 'exit').then(([code]) => code) };
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (bytes) => {
        started.said += bytes;
      });
    this.#children.push(child);
    return started;
  }

  close() {
    // A process that has become another user outlives the bubblewrap that started it.
    const pids = this.#children.flatMap(({ pid, exitCode, signalCode }) =>
      (exitCode ?? signalCode) === null ? pid : [],
    );
    if (pids.length) spawnSync('pkill', ['-KILL', '--parent', pids.join()]);
    for (const child of this.#children) child.kill('SIGKILL');
  }

  /** It lasts as long as a process that waits for this one's end. */
  async #namespace() {
    const holder = spawn('unshare', ['--net', 'sh', '-c', 'echo; exec cat']);
    this.#children.push(holder);
    await once(createInterface(holder.stdout), 'line');
    return holder.pid;
  }

  #ip(pid, input) {
    const { path, env } = this.ip;
    execFileSync('nsenter', ['--net', '--target', String(pid), '--', path, '-batch', '-'], {
      input,
      env: { PATH: process.env.PATH, ...env },
    });
  }
}
