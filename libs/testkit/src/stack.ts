import { spawnSync } from 'node:child_process';
import { randomInt, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Role, routes, SERVICES } from '@muster/api';
import { Client } from '@muster/client';
import { z } from 'zod';
import { CliRun } from './cli.ts';
import { type Containers, isDockerAvailable, startContainers } from './containers.ts';
import { ScriptedModel } from './scripted-model.ts';
import { until } from './until.ts';

/** A first start may have to fetch the servers. */
export const START_MS = 10 * 60_000;

const RunFile = z.object({
  url: z.string(),
  pid: z.number(),
  databaseUrl: z.string(),
  redisUrl: z.string().optional(),
  natsUrl: z.string().optional(),
  processes: z.array(z.object({ name: z.string(), pid: z.number(), metricsPort: z.number().optional() })),
});

export interface StackOptions {
  args?: string[];
  env?: Record<string, string>;
  /** Use the launcher's servers even where Docker answers, for tests that are about them or kill them. */
  ownServers?: boolean;
  /** A command that runs the launcher. */
  under?: string[];
}

const firstOffset = randomInt(1100);
let portsDrawn = 0;

/**
 * Above the ports that fetch and browsers refuse, of which 10080 is the last. Below those that launchers choose for
 * their servers, and those of outgoing connections. Each of jest's workers has a range of its own, since a port stays free
 * for the seconds that its Muster takes to start.
 */
export async function freePort(): Promise<number> {
  const port = 10_081 + (Number(process.env.JEST_WORKER_ID ?? 0) % 9) * 1100 + ((firstOffset + portsDrawn++) % 1100);
  const server = createServer().listen(port, '127.0.0.1');
  const isFree = await once(server, 'listening').then(
    () => true,
    () => false,
  );
  await new Promise((closed) => server.close(closed));
  return isFree ? port : freePort();
}

/** An overlay leaves a folder that even its owner may not enter. */
export function removeTree(folder: string): void {
  if (process.getuid?.()) spawnSync('chmod', ['-R', 'u+rwX', folder]);
  fs.rmSync(folder, { recursive: true, force: true });
}

/** A whole Muster on a scratch folder, started as a user starts it. */
export class Stack {
  /** Closed to other users, as a home folder is. */
  readonly scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'muster-test-')));
  dataDir = join(this.scratch, 'data folder');
  token = `test-${randomUUID()}`;
  readonly model = new ScriptedModel();
  port = 0;
  launcher: CliRun | undefined;
  private containers: Containers | undefined;
  /** The processes that a test has ended, until others have taken their place. */
  private ended: { name: string; pids: number[] }[] = [];

  constructor(readonly options: StackOptions = {}) {}

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  get admin(): Client {
    return new Client(this.url, this.token);
  }

  get run(): z.infer<typeof RunFile> {
    return RunFile.parse(JSON.parse(fs.readFileSync(join(this.dataDir, 'run.json'), 'utf8')));
  }

  async start(): Promise<void> {
    if (!this.port) {
      this.port = await freePort();
      await this.model.start();
      if (!this.options.ownServers && isDockerAvailable()) this.containers = await startContainers();
    }
    const args = ['up', '--port', String(this.port), '--data-dir', this.dataDir, ...(this.options.args ?? [])];
    const launcher = new CliRun(args, {
      // Other tests keep the machine busy, and would starve commands that yield.
      env: { MUSTER_ADMIN_TOKEN: this.token, MUSTER_COMMAND_NICE: '0', ...this.containers?.env, ...this.options.env },
      under: this.options.under,
    });
    this.launcher = launcher;
    const isReady = (): boolean => {
      if (launcher.child.exitCode !== null) throw new Error(`Muster did not start:\n${launcher.stderr}`);
      return launcher.stdout.includes('Muster is ready');
    };
    await until('Muster to start', isReady, START_MS / 1000);
  }

  /** In place of starting a Muster, uses one that is running. The scripted model and the scratch folder are still its own. */
  async attach({ port, token, dataDir }: Pick<Stack, 'port' | 'token' | 'dataDir'>): Promise<void> {
    Object.assign(this, { port, token, dataDir });
    await this.model.start();
  }

  async stop(): Promise<void> {
    this.ended = [];
    this.launcher?.child.kill('SIGTERM');
    await this.launcher?.exited;
  }

  async close(): Promise<void> {
    this.model.close();
    await this.stop();
    await this.containers?.stop();
    removeTree(this.scratch);
  }

  async ready(): Promise<void> {
    await until('/readyz', () => this.admin.call(routes.getReadiness, {}).catch(() => false));
  }

  pids(name: string): number[] {
    return this.run.processes.filter((entry) => entry.name === name).map(({ pid }) => pid);
  }

  /** Signals this stack's own processes of that name, and returns their ids. */
  signal(name: string, signal: NodeJS.Signals): number[] {
    if (!this.launcher) throw new Error('A test that signals a process needs a Muster of its own.');
    const pids = this.pids(name);
    if (!pids.length) throw new Error(`No ${name} is running.`);
    for (const pid of pids) process.kill(pid, signal);
    if (signal !== 'SIGSTOP' && signal !== 'SIGCONT') this.ended.push({ name, pids });
    return pids;
  }

  /** Waits until every process that `signal` ended has a successor that serves. */
  async recovered(): Promise<void> {
    const ended = this.ended.splice(0);
    for (const { name, pids } of ended) {
      // A service reports its metrics port once it has started. /readyz knows of no ledger, and of no second replica.
      const isService = SERVICES.some((service) => service === name);
      const successors = (): unknown[] =>
        this.run.processes.filter(
          (one) => one.name === name && !pids.includes(one.pid) && (one.metricsPort || !isService),
        );
      await until(`a new ${name}`, () => successors().length >= pids.length);
    }
    if (ended.length) await this.ready();
  }

  async restart(name: string, signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    this.signal(name, signal);
    await this.recovered();
  }

  async addUser(role: Role): Promise<{ id: string; token: string; client: Client }> {
    const { id } = await this.admin.call(routes.createUser, { body: { name: `a ${role}`, role } });
    const { token } = await this.admin.call(routes.createToken, {
      params: { id },
      body: { name: 'test', expiresAt: null },
    });
    return { id, token, client: new Client(this.url, token) };
  }

  /** A new folder with these files in it. */
  folder(files: Record<string, string> = {}): string {
    const folder = fs.mkdtempSync(join(this.scratch, 'folder-'));
    for (const [path, text] of Object.entries(files)) {
      fs.mkdirSync(join(folder, path, '..'), { recursive: true });
      fs.writeFileSync(join(folder, path), text);
    }
    return folder;
  }
}
