import fs from 'node:fs';
import { isIPv6 } from 'node:net';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SERVICES, type ServiceName } from '@muster/api';
import { Client } from '@muster/client';
import { Proxies } from '@muster/outbound';
import { isBackupKeyUnsaved, SAVE_KEY, UNSAVED_KEY } from '../backup/backup-key.ts';
import { DataDir } from '../data-dir.ts';
import { startDemo } from '../demo/start.ts';
import { UserError } from '../user-error.ts';
import { printBanner } from './banner.ts';
import { bucketSettings, checkBlobStore, storeOf } from './blob-store.ts';
import { claimDataDir } from './claim.ts';
import { credentialsFor } from './credentials.ts';
import { openLogFile } from './log-file.ts';
import { checkPort, LOOPBACK } from './ports.ts';
import type { RunFile } from './run-file.ts';
import { checkSandbox } from './sandbox-check.ts';
import { Secrets, writeAtomically } from './secrets.ts';
import { startServers } from './servers/start.ts';
import { serviceSpec } from './services.ts';
import { firstSignInLink } from './sign-in-link.ts';
import { Supervisor } from './supervisor.ts';
import { checkRestoreFinished } from './unfinished-restore.ts';

export interface UpOptions {
  port: number;
  host: string;
  publicUrl?: string;
  dataDir: string;
  scale?: Partial<Record<ServiceName, number>>;
  demo?: true;
}

type Run = Omit<RunFile, 'processes'>;

// Workers go first: the calls that they finish need a runner, and their clients a gateway.
const STOP_ORDER = [['agent-worker'], ['gateway', 'tool-runner', 'scheduler', 'ledger'], ['postgres', 'redis', 'nats']];

/** `url` is for people, and `localUrl` for programs on this machine. */
function urlsOf({ host, port, publicUrl }: UpOptions): { url: string; localUrl: string } {
  const everywhere = host === '0.0.0.0' || host === '::';
  const at = (name: string): string => `http://${isIPv6(name) ? `[${name}]` : name}:${port}`;
  return { url: publicUrl ?? at(everywhere ? hostname() : host), localUrl: at(everywhere ? LOOPBACK : host) };
}

/** For Prometheus's file_sd_configs. A service that is started again has a new port. */
const metricsTargets = ({ processes }: Supervisor): string =>
  JSON.stringify(
    processes.flatMap(({ name, metricsPort }) =>
      metricsPort ? { targets: [`${LOOPBACK}:${metricsPort}`], labels: { service: name } } : [],
    ),
  );

function proxyOrigins(): string[] {
  try {
    return new Proxies().origins;
  } catch (error) {
    throw new UserError(messageOf(error));
  }
}

/** Runs Muster until a signal stops it. */
export async function up(options: UpOptions): Promise<void> {
  const proxies = proxyOrigins();
  const data = new DataDir(options.dataDir);
  const claim = await claimDataDir(data, 'Stop that one, or choose another folder with --data-dir.');
  const run: Run = { ...urlsOf(options), pid: process.pid, databaseUrl: '', proxies };
  let retry: NodeJS.Timeout | undefined;
  const publish = (): void => {
    clearTimeout(retry);
    try {
      writeAtomically(data.runFile, `${JSON.stringify({ ...run, processes: supervisor.processes }, null, 2)}\n`);
      writeAtomically(data.at('metrics-targets.json'), metricsTargets(supervisor), 0o644);
      retry = undefined;
    } catch (error) {
      if (!retry) console.error(`Cannot write ${data.runFile}: ${messageOf(error)}`);
      retry = setTimeout(publish, 1000);
    }
  };
  const supervisor: Supervisor = new Supervisor(publish);

  const signalled = new Promise<void>((resolve) => {
    // 'disconnect' means that bin/muster.js, which started this process on its own Node, has been killed.
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(signal, () => resolve());
    if (process.connected === false) resolve();
  });
  try {
    // Ctrl-C also ends a set-up step that is under way. That is no failure, so the signal gets time to be seen.
    const started = start(options, data, supervisor, run).catch((error) => sleep(50).then(() => Promise.reject(error)));
    await Promise.race([started, signalled]);
    await signalled;
    console.error('Stopping…');
  } finally {
    await supervisor.stop(STOP_ORDER);
    fs.rmSync(data.runFile, { force: true });
    claim[Symbol.dispose]();
  }
  process.exit(0);
}

async function start(options: UpOptions, data: DataDir, supervisor: Supervisor, run: Run): Promise<void> {
  const { host, port, scale = {}, demo = false } = options;
  await checkPort(host, port);
  const secrets = new Secrets(data.at('secrets'));
  checkRestoreFinished(data.at('secrets'));
  const bucket = bucketSettings();
  const store = await storeOf(data, bucket);
  const sandbox = await checkSandbox(data);
  const urls = await startServers(supervisor, data, secrets);
  await checkBlobStore(urls.database(), store);
  run.bucket = bucket.MUSTER_S3_URL ? bucket : undefined;
  run.databaseUrl = urls.database();
  run.redisUrl = urls.redis();
  run.natsUrl = urls.nats('ledger');
  run.ownServers = supervisor.processes.map(({ name }) => name);
  run.bubblewrap = sandbox.bubblewrap;

  // A terminal is for people. Whatever else reads the output, such as systemd, gets the services' logs.
  const logFile = process.stdout.isTTY ? data.at('logs', 'services.log') : undefined;
  const log = logFile ? openLogFile(logFile) : undefined;
  const own: Partial<Record<ServiceName, Record<string, string | undefined>>> = {
    gateway: {
      MUSTER_HOST: host,
      MUSTER_PORT: String(port),
      MUSTER_PUBLIC_URL: options.publicUrl,
      MUSTER_SHARE_PORT: String((scale.gateway ?? 1) > 1),
    },
    'tool-runner': { MUSTER_BWRAP: sandbox.bubblewrap ?? undefined },
  };
  async function startService(service: ServiceName): Promise<void> {
    const spec = serviceSpec(
      service,
      {
        MUSTER_DATA_DIR: data.root,
        MUSTER_HEALTH_PORT: '0',
        ...credentialsFor(service, urls, secrets),
        ...own[service],
      },
      log,
    );
    await Promise.all(Array.from({ length: scale[service] ?? 1 }, () => supervisor.start(spec)));
  }

  // /readyz waits for a worker. Starting those last means that whoever sees it pass finds everything else there too.
  await Promise.all(SERVICES.filter((service) => service !== 'agent-worker').map(startService));
  const admin = new Client(run.localUrl, secrets.adminToken);
  if (demo) await startDemo(admin, data, LOOPBACK);
  const signInLink = await firstSignInLink(admin, run.url);
  await startService('agent-worker');

  const isUnencrypted = !/^(127\.|localhost$|::1$)/.test(host) && !run.url.startsWith('https:');
  const warnings = [
    sandbox.warning,
    isBackupKeyUnsaved(data) && `${UNSAVED_KEY} ${SAVE_KEY}`,
    isUnencrypted &&
      'Passwords and tokens cross the network unencrypted. Put a TLS proxy in front, and name it with --public-url.',
  ];
  printBanner({
    url: run.url,
    signInLink,
    data,
    demo,
    logFile,
    warnings: warnings.filter((warning) => typeof warning === 'string'),
  });
}
