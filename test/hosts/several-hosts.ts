import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cacheFolder } from '@muster/installer';
import { START_MS, Stack, startSeaweed, whyNoSeaweed } from '@muster/testkit';
import { obtain } from '../../apps/cli/src/launcher/programs/obtain.ts';
import { IP } from '../network-namespace.ts';
import { whyMissing } from '../skipping.ts';
import { query } from '../support.ts';
import { RunnerHost } from './runner-host.ts';
import { loopback, Wire } from './wire.ts';

const NODE_COMPILE_CACHE = fileURLToPath(new URL('../../node_modules/.cache/compiled', import.meta.url));

/** For `skipFileIf`. */
export const whyNoHosts = async () =>
  (spawnSync('unshare', ['--net', '--mount', 'true']).status !== 0 && 'namespaces cannot be made here') ||
  (await whyMissing(obtain(IP))) ||
  (await whyNoSeaweed());

/**
 * A Muster whose services share nothing but their servers and a bucket. Each process has a data folder of its own, and
 * each tool-runner a `RunnerHost`, from which only NATS and the bucket can be reached. All hosts see `stack.folder()`,
 * so a git source may be a path.
 *
 * Beside a stack's options it takes `runners` (1), `restarts` for runners that start again by themselves, and `ports`
 * of the machine that the runners may reach too.
 */
export class SeveralHosts extends Stack {
  runners = [];
  /** Every service reaches the bucket through this wire: `s3.cut()` and `s3.mend()`. */
  s3;
  /** The server itself: `seaweed.stop()` and `seaweed.start()`. */
  seaweed;
  /** The settings that name the bucket. */
  bucket;
  #hosts = join(this.scratch, 'hosts');
  #given;

  constructor(options = {}) {
    super({ ...options, ownServers: true, args: ['--scale', 'tool-runner=0', ...(options.args ?? [])] });
    this.#given = { ...options.env };
  }

  get run() {
    const { processes, ...rest } = super.run;
    return { ...rest, processes: [...processes, ...this.runners.flatMap((host) => host.process ?? [])] };
  }

  /** After a stop, the runners have their disks still. */
  async start() {
    if (!this.seaweed) await this.#openBucket();
    await super.start();
    const count = this.runners.length || (this.options.runners ?? 1);
    await Promise.all(
      Array.from({ length: count }, (_, n) => (this.runners[n] ? this.#connect(this.runners[n]) : this.addRunner())),
    );
  }

  /** On a new host. `env` is for it alone. */
  async addRunner(env = {}) {
    const host = new RunnerHost(join(this.#hosts, `runner-${this.runners.length}`), env, (stream, text) => {
      this.launcher[stream] += text;
    });
    this.runners.push(host);
    await host.open(await obtain(IP), this.dataDir);
    for (const port of [this.s3.port, ...(this.options.ports ?? [])]) await host.offer(port);
    await this.#connect(host);
    return host;
  }

  /** The host whose runner has a session's working copy, or last had it. */
  async hostOf({ id, workspaceId }) {
    const [found] = await query(
      this.run.databaseUrl,
      'select runner from working_copies where id in ($1, $2) order by id = $1 desc',
      [id, workspaceId],
    );
    return this.runners.find(({ ids }) => ids.includes(found?.runner));
  }

  async stop() {
    for (const host of this.runners) host.restarts = false;
    await Promise.all(this.runners.map((host) => host.drain()));
    await super.stop();
  }

  async close() {
    await Promise.all(this.runners.map((host) => host.close()));
    await super.close();
    this.s3?.close();
    await this.seaweed?.close();
  }

  async #openBucket() {
    fs.mkdirSync(this.#hosts);
    this.seaweed = await startSeaweed();
    this.s3 = await Wire.open(loopback(0), loopback(this.seaweed.port));
    this.bucket = { ...this.seaweed.settings(), MUSTER_S3_ENDPOINT: `http://127.0.0.1:${this.s3.port}` };
    const ownFolder = new URL(`own-folder.js?in=${encodeURIComponent(this.#hosts)}`, import.meta.url);
    const NODE_OPTIONS = `--import=${ownFolder} ${this.#given.NODE_OPTIONS ?? ''}`;
    this.options.env = { ...this.#given, ...this.bucket, NODE_OPTIONS };
  }

  /** The launcher chooses NATS's port anew at each start. */
  async #connect(host) {
    const read = (...path) => JSON.parse(fs.readFileSync(join(this.dataDir, ...path), 'utf8'));
    const { listen, authorization } = read('servers', 'nats', 'nats.conf');
    const { user, password } = authorization.users.find((one) => one.user === 'tool-runner');
    await host.offer(Number(listen.split(':')[1]));
    host.restarts = this.options.restarts ?? false;
    host.settings = {
      ...{ PATH: process.env.PATH, NODE_COMPILE_CACHE, MUSTER_CACHE_DIR: cacheFolder() },
      ...{ MUSTER_BWRAP: read('run.json').bubblewrap ?? '', MUSTER_NATS_URL: `nats://${user}:${password}@${listen}` },
      ...this.#given,
      ...this.bucket,
    };
    await host.start();
  }
}

/** One that lasts as long as the test file. Each test begins with the bucket in reach and every runner running. */
export function useSeveralHosts(options) {
  const stack = new SeveralHosts(options);
  beforeAll(() => stack.start(), START_MS);
  beforeEach(async () => {
    stack.s3.mend();
    await Promise.all(stack.runners.map((host) => host.pid ?? host.start()));
    await stack.recovered();
  });
  afterAll(() => stack.close());
  return stack;
}
