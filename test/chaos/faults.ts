import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES } from '@muster/api';
import { until } from '@muster/testkit';
import { isAlive, query } from '../support.ts';

const TRAP_MS = 10_000;
export const REPLICAS = 2;

/** Does things to a stack's own processes. Each resolves when the victim, or what took its place, serves again. */
export class Faults extends EventEmitter {
  /** `{target, kind, at, backAt}` of each that happened. */
  log = [];
  #inside = new Map();
  #server = createServer((socket) => {
    const lines = createInterface(socket).on('error', () => {});
    lines.on('line', (line) => {
      const { pid, said } = JSON.parse(line);
      this.#inside.set(pid, socket);
      this.emit(String(pid), said);
    });
  });

  /** Where each service reports to. */
  get port() {
    return this.#server.address().port;
  }

  /** What has each service load inside.js. `without` names a safeguard to switch off. */
  async nodeOptions(without = '') {
    await once(this.#server.listen(0, '127.0.0.1').unref(), 'listening');
    return `--import=${new URL(`inside.js?control=${this.port}&without=${without}`, import.meta.url)}`;
  }

  async signal(target, replica, signal) {
    const pid = this.#pidOf(target, replica);
    const nats = join(this.stack.dataDir, 'servers', 'nats', 'store');
    await this.#happen(target, signal === 'wipe' ? 'wiped' : signal, async () => {
      if (signal === 'wipe') {
        process.kill(pid, 'SIGSTOP');
        fs.rmSync(nats, { recursive: true, force: true });
      }
      process.kill(pid, signal === 'wipe' ? 'SIGKILL' : signal);
      await until(`${target} to end`, () => !isAlive(pid));
    });
  }

  pause(target, replica, ms) {
    const pid = this.#pidOf(target, replica);
    process.kill(pid, 'SIGSTOP');
    return this.#happen(target, 'SIGSTOP', () => resume(pid, ms));
  }

  /** It kills or pauses itself on reaching the point. One that it does not reach soon is no fault. */
  async trap(target, replica, point, pauseMs) {
    const pid = this.#pidOf(target, replica);
    const answer = once(this, String(pid), { signal: AbortSignal.timeout(3 * TRAP_MS) }).catch(() => []);
    this.#order(pid, { trap: { point, signal: pauseMs ? 'SIGSTOP' : 'SIGKILL' } });
    const timer = setTimeout(() => this.#order(pid, {}), TRAP_MS);
    const [said] = await answer;
    clearTimeout(timer);
    if (said !== 'hit') return;
    const kind = `${pauseMs ? 'SIGSTOP' : 'SIGKILL'} ${point}`;
    await this.#happen(target, kind, () =>
      pauseMs ? resume(pid, pauseMs) : until(`${target} to end`, () => !isAlive(pid)),
    );
  }

  cut(replica, wire, ms, ending) {
    const pid = this.#pidOf('agent-worker', replica);
    this.#order(pid, { wire, state: 'cut' });
    return this.#happen('agent-worker', `cut off from ${wire}`, () =>
      sleep(ms).then(() => this.#order(pid, { wire, state: ending })),
    );
  }

  wipeDisk(replica) {
    return this.#happen('tool-runner', 'disk wiped', () => this.stack.runners[replica].wipe());
  }

  cutS3(ms, silently) {
    this.stack.s3.cut({ silently });
    return this.#happen('s3', silently ? 'silent' : 'away', () => sleep(ms).then(() => this.stack.s3.mend()));
  }

  flushRedis() {
    return this.#happen('redis', 'wiped', async () => {
      const answer = await ask(
        this.stack.run.redisUrl,
        `AUTH ${new URL(this.stack.run.redisUrl).password}\r\nFLUSHALL\r\nQUIT\r\n`,
      );
      if (answer !== '+OK\r\n'.repeat(3)) throw new Error(`Redis answered ${answer}`);
    });
  }

  async #happen(target, kind, work) {
    const fault = { target, kind, at: Date.now() };
    this.log.push(fault);
    await work();
    await until(`${target} to be back`, () => this.#isBack(target), 120);
    fault.backAt = Date.now();
  }

  async #isBack(target) {
    const { databaseUrl, redisUrl, natsUrl } = this.stack.run;
    if (SERVICES.includes(target)) return this.#serving(target).length === REPLICAS;
    if (target === 's3') return true;
    if (target === 'postgres') return query(databaseUrl, 'select').catch(() => false);
    return ask(target === 'redis' ? redisUrl : natsUrl, 'QUIT\r\n').catch(() => false);
  }

  #serving(target) {
    const processes = this.stack.run.processes.filter(({ name, pid }) => name === target && isAlive(pid));
    return processes.filter(({ metricsPort }) => metricsPort || !SERVICES.includes(target)).map(({ pid }) => pid);
  }

  #pidOf(target, replica) {
    const pids = this.#serving(target);
    return pids[replica % pids.length];
  }

  #order(pid, order) {
    this.#inside.get(pid).write(`${JSON.stringify(order)}\n`);
  }
}

async function resume(pid, ms) {
  await sleep(ms);
  if (isAlive(pid)) process.kill(pid, 'SIGCONT');
}

async function ask(url, text) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1').setEncoding('utf8');
  return (await socket.end(text).toArray()).join('');
}
