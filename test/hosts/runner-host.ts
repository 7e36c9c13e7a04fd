import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { until } from '@muster/testkit';
import { loopback, Wire } from './wire.ts';

const [INSIDE, RUNNER] = ['inside-host.js', '../../apps/tool-runner/dist/main.js'].map((path) =>
  fileURLToPath(new URL(path, import.meta.url)),
);
const METRICS_PORT = 9464;

/** Covers the launcher's folder and every host's, and brings back only the one that it is in. */
const ISOLATE = `set -e
own=$PWD; "$IP" link set lo up
mount -t tmpfs none "$LAUNCHER"; mount -t tmpfs none "$HOSTS"
mkdir "$own"; mount --no-canonicalize --bind . "$own"
cd /; exec "$@"`;

/** A machine for one tool-runner: a mount and a network namespace, with a disk that outlives the runner's process. */
export class RunnerHost {
  /** What its runners have logged. */
  said = '';
  /** A runner that ends is started again, as a supervisor would. */
  restarts = false;
  /** Those that all runners have. */
  settings = {};
  #holder;
  #relays = '';
  #wires = new Map();
  #running;

  constructor(root, env, onSaid) {
    Object.assign(this, { root, env, onSaid, dataDir: join(root, 'data') });
  }

  /** Undefined while no runner is running. */
  get pid() {
    return this.#running?.child.pid;
  }

  /** As an entry of run.json. */
  get process() {
    return this.#running && { name: 'tool-runner', pid: this.pid, metricsPort: this.#running.metricsPort };
  }

  /** The incarnations that have run here, the latest last. */
  get ids() {
    return [...this.said.matchAll(/"runner":"([\w-]+)".*"this runner"/g)].map(([, id]) => id);
  }

  async open(ip, launcherDir) {
    fs.mkdirSync(this.dataDir, { recursive: true });
    this.#holder = spawn('unshare', ['--net', '--mount', 'sh', '-c', ISOLATE, 'sh', process.execPath, INSIDE], {
      cwd: this.root,
      env: { PATH: process.env.PATH, ...ip.env, IP: ip.path, LAUNCHER: launcherDir, HOSTS: dirname(this.root) },
    });
    for (const stream of [this.#holder.stdout, this.#holder.stderr])
      stream.on('data', (bytes) => {
        this.#relays += bytes;
      });
    await this.#relay(this.#socket('metrics'), loopback(METRICS_PORT));
  }

  /** Lets this host reach one port of the machine's loopback, under the same number. */
  async offer(port) {
    if (this.#wires.has(port)) return;
    this.#wires.set(port, await Wire.open(this.#socket(port), loopback(port)));
    await this.#relay(loopback(port), this.#socket(port));
  }

  /** A new folder that only this host has. */
  folder(files = {}) {
    const folder = fs.mkdtempSync(join(this.root, 'folder-'));
    for (const [name, content] of Object.entries(files)) fs.writeFileSync(join(folder, name), content);
    return folder;
  }

  /** Runs a program on this host, and returns its output. */
  async exec(...argv) {
    return (await promisify(execFile)('nsenter', this.#entering(argv))).stdout;
  }

  /** Resolves once the runner serves. */
  async start() {
    const child = spawn('nsenter', this.#entering([process.execPath, RUNNER]), {
      env: { ...this.settings, ...this.env, MUSTER_DATA_DIR: this.dataDir, MUSTER_HEALTH_PORT: String(METRICS_PORT) },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    for (const stream of ['stdout', 'stderr'])
      child[stream].setEncoding('utf8').on('data', (said) => {
        this.said += said;
        this.onSaid(stream, said);
      });
    const exited = once(child, 'exit').then(([code, signal]) => {
      this.#running = undefined;
      this.onSaid('stderr', `tool-runner ended (${signal ?? code}).\n`);
      // One that never served is not tried again. Whoever waits for it finds that out.
      if (this.restarts && running.metricsPort) this.start().catch(() => {});
    });
    const running = { child, exited };
    this.#running = running;
    const [ready] = await Promise.race([once(child, 'message'), exited.then(() => [])]);
    if (!ready) throw new Error(`The runner did not start:\n${this.said.slice(-2000)}`);
    running.metricsPort = ready.metricsPort;
  }

  /** Resolves once the runner has ended. */
  async kill(signal = 'SIGKILL') {
    const { child, exited } = this.#running ?? {};
    child?.kill(signal);
    child?.kill('SIGCONT');
    await exited;
  }

  drain() {
    return this.kill('SIGTERM');
  }

  /** Kills the runner, and empties its data folder. */
  async wipe() {
    const { restarts } = this;
    this.restarts = false;
    await this.kill();
    // What the runner had started may write for a moment longer.
    await fs.promises.rm(this.dataDir, { recursive: true, force: true, maxRetries: 20 });
    fs.mkdirSync(this.dataDir, { recursive: true });
    this.restarts = restarts;
    if (restarts) await this.start();
  }

  async metrics() {
    const [response] = await once(http.get({ socketPath: this.#socket('metrics').path, path: '/metrics' }), 'response');
    return text(response);
  }

  async close() {
    this.restarts = false;
    await this.kill();
    for (const wire of this.#wires.values()) wire.close();
    this.#holder?.kill('SIGKILL');
  }

  #entering(argv) {
    return ['--net', '--mount', '--target', String(this.#holder.pid), '--', ...argv];
  }

  #socket(name) {
    return { path: join(this.root, `${name}.sock`) };
  }

  async #relay(from, to) {
    const order = JSON.stringify([from, to]);
    this.#holder.stdin.write(`${order}\n`);
    await until('a relay', () => {
      if (this.#holder.exitCode !== null) throw new Error(`The host was not made:\n${this.#relays}`);
      return this.#relays.includes(order);
    });
  }
}
