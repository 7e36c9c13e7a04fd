import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Podman } from '../deployment/engine/index.ts';
import { loopback, Wire } from '../hosts/wire.ts';

/** Where containers find what `offer` has passed in. */
export const HOST = '10.89.0.1';

/** One network of a podman that reaches nothing outside. Socket files lead into it and out of it. */
export class PodNetwork {
  scratch = fs.mkdtempSync(join(tmpdir(), 'muster-pods-'));
  #wires = [];
  #urls = new Map();
  #count = 1;

  async start() {
    this.podman = await Podman.start();
    // A container with a user namespace is set up by a root that is nobody outside it.
    for (const folder of [this.scratch, this.podman.scratch]) fs.chmodSync(folder, 0o711);
    await this.podman.cli(['network', 'create', '--disable-dns', '--subnet=10.89.0.0/24', 'pods']);
    const enter = `--net=/proc/${this.podman.holder.pid}/ns/net`;
    this.inside = spawn('nsenter', [enter, process.execPath, 'test/hosts/inside-host.js']);
    this.answers = createInterface(this.inside.stdout)[Symbol.asyncIterator]();
  }

  nextAddress() {
    return `10.89.0.${++this.#count}`;
  }

  run(name, address, options) {
    const place = [`--name=${name}`, '--network=pods', `--ip=${address}`];
    return this.podman.cli(['run', '--detach', '--pull=never', '--http-proxy=false', ...place, ...options]);
  }

  logOf(name) {
    return this.podman.run(['sh', '-c', 'podman logs "$1" 2>&1', 'sh', name]);
  }

  /** Lets containers reach a server on this machine's loopback, at `HOST` and the same port. */
  async offer(url) {
    const { port } = new URL(url);
    const socket = { path: join(this.scratch, `${port}.sock`) };
    this.#wires.push(await Wire.open(socket, loopback(port)));
    await this.#relay({ host: '0.0.0.0', port: Number(port) }, socket);
    return url.replace('127.0.0.1', HOST);
  }

  /** Where this process reaches a container's port. */
  async urlOf(host, port) {
    const socket = { path: join(this.scratch, `${host}-${port}.sock`) };
    if (!this.#urls.has(socket.path)) {
      await this.#relay(socket, { host, port });
      const wire = await Wire.open(loopback(0), socket);
      this.#wires.push(wire);
      this.#urls.set(socket.path, `http://127.0.0.1:${wire.port}`);
    }
    return this.#urls.get(socket.path);
  }

  async close() {
    for (const wire of this.#wires) wire.close();
    this.inside?.stdin.end();
    await this.podman?.close();
    fs.rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  async #relay(from, to) {
    this.inside.stdin.write(`${JSON.stringify([from, to])}\n`);
    await this.answers.next();
  }
}
