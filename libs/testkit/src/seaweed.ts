import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromCondaForge } from './conda-forge.ts';
import { freePort } from './stack.ts';
import { until } from './until.ts';

const BUCKET = 'muster';
const PORTS = ['master.port', 'volume.port', 'filer.port', 's3.port'].flatMap((name) => [name, `${name}.grpc`]);

/** Fetches SeaweedFS, or tells why it cannot be had. */
export const whyNoSeaweed = async (): Promise<string | undefined> =>
  (await fromCondaForge('seaweedfs', ['seaweedfs'])).obstacle;

/** A real S3 server on loopback, with one bucket. */
export class Seaweed {
  private readonly folder = fs.mkdtempSync(join(tmpdir(), 'muster-seaweed-'));
  private readonly keys = { accessKey: 'test-access-key', secretKey: `test-${randomUUID()}` };
  private readonly ports = new Map<string, number>();
  private child: ChildProcess | undefined;

  get port(): number {
    return this.ports.get('s3.port') ?? 0;
  }

  /** Muster's settings for a prefix of the bucket. */
  settings(prefix: string = randomUUID()): Record<string, string> {
    return {
      MUSTER_S3_URL: `s3://${BUCKET}/${prefix}`,
      MUSTER_S3_ENDPOINT: `http://127.0.0.1:${this.port}`,
      MUSTER_S3_REGION: 'us-east-1',
      MUSTER_S3_ACCESS_KEY_ID: this.keys.accessKey,
      MUSTER_S3_SECRET_ACCESS_KEY: this.keys.secretKey,
    };
  }

  /** After a stop, it comes back on the same ports with the same data. */
  async start(): Promise<this> {
    const { bin, obstacle } = await fromCondaForge('seaweedfs', ['seaweedfs']);
    if (!bin) throw new Error(obstacle);
    for (const name of PORTS) if (!this.ports.has(name)) this.ports.set(name, await freePort());
    const identities = [{ name: 'muster', credentials: [this.keys], actions: ['Admin', 'Read', 'Write', 'List'] }];
    fs.writeFileSync(join(this.folder, 's3.json'), JSON.stringify({ identities }));
    const args = [
      ...['server', '-s3', '-s3.config=s3.json', '-dir=.', '-ip=127.0.0.1', '-ip.bind=127.0.0.1'],
      ...['-master.peers=none', '-master.volumeSizeLimitMB=1024', '-volume.max=64', '-s3.port.iceberg=0'],
      ...Array.from(this.ports, ([name, port]) => `-${name}=${port}`),
    ];
    const log = fs.openSync(join(this.folder, 'log'), 'a');
    const child = spawn('setpriv', ['--pdeathsig=KILL', join(bin, 'weed'), ...args], {
      cwd: this.folder,
      env: { PATH: process.env.PATH, HOME: this.folder, WEED_MASTER_VOLUME_GROWTH_COPY_1: '1' },
      stdio: ['ignore', log, log],
    });
    fs.closeSync(log);
    this.child = child;
    await until('SeaweedFS to start', () => {
      if (child.exitCode !== null) throw new Error(fs.readFileSync(join(this.folder, 'log'), 'utf8').slice(-2000));
      return this.isReady().catch(() => false);
    });
    return this;
  }

  async stop(): Promise<void> {
    if (this.child?.kill('SIGKILL')) await once(this.child, 'exit');
  }

  async close(): Promise<void> {
    await this.stop();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  /** A write through the filer makes the bucket, and shows that a volume takes data. */
  private async isReady(): Promise<boolean> {
    const signal = AbortSignal.timeout(10_000);
    const probe = `http://127.0.0.1:${this.ports.get('filer.port')}/buckets/${BUCKET}/ready`;
    const written = await fetch(probe, { method: 'PUT', body: 'ready', signal });
    return written.ok && (await fetch(`http://127.0.0.1:${this.port}/healthz`, { signal })).ok;
  }
}

export const startSeaweed = (): Promise<Seaweed> => new Seaweed().start();

declare const beforeAll: (hook: () => Promise<unknown>) => void;
declare const afterAll: typeof beforeAll;

/** One for the test file. */
export function useSeaweed(): Seaweed {
  const seaweed = new Seaweed();
  beforeAll(() => seaweed.start());
  afterAll(() => seaweed.close());
  return seaweed;
}
