import { SERVICES, type ServiceName } from '@muster/api';
import { BucketSettings } from '@muster/blobs';
import type { DataDir } from '../data-dir.ts';
import { LOOPBACK } from '../launcher/ports.ts';
import type { RunFile } from '../launcher/run-file.ts';
import { checkProviders, checkReadiness } from './api.ts';
import { checkBlobs } from './blob-store.ts';
import { causeOf, type Finding, failed, ok, withTimeout } from './finding.ts';
import { checkChromium, checkDisk, checkSandbox } from './host.ts';
import { checkProxy } from './proxy.ts';
import { checkNats, checkPostgres, checkRedis, namedBy, type Server } from './servers.ts';

async function findProblem({ pid, metricsPort }: RunFile['processes'][number]): Promise<string | undefined> {
  if (!metricsPort) return `Process ${pid} has not finished starting.`;
  try {
    const { ok, status } = await withTimeout(fetch(`http://${LOOPBACK}:${metricsPort}/`));
    return ok ? undefined : `Process ${pid} answers ${status}.`;
  } catch (error) {
    return `Process ${pid}: ${causeOf(error)}.`;
  }
}

async function checkService(service: ServiceName, run: RunFile, data: DataDir): Promise<Finding> {
  const processes = run.processes.filter(({ name }) => name === service);
  const troubles = processes.length
    ? (await Promise.all(processes.map(findProblem))).filter(Boolean)
    : ['It is not running.'];
  const remedy = `Read the launcher's output, and ${data.at('logs', 'services.log')}. If a process hangs, kill it: the launcher starts another.`;
  if (troubles.length) return failed(service, troubles.join(' '), remedy);
  const pids = processes.map(({ pid }) => pid).join(', ');
  return ok(service, processes.length > 1 ? `Processes ${pids} answer.` : `Process ${pids} answers.`);
}

export async function examineRunning(data: DataDir, run: RunFile, withProviders: boolean): Promise<Finding[]> {
  const { databaseUrl, redisUrl, natsUrl, localUrl, pid } = run;
  if (!databaseUrl)
    return [
      failed(
        'launcher',
        `Process ${pid} is still starting its servers.`,
        `Wait for it, or read its output and the logs in ${data.at('logs')}.`,
      ),
      checkDisk(data),
    ];

  const server = (name: string, variable: string, url: string): Server =>
    run.ownServers?.includes(name)
      ? { url, remedy: `Read ${data.at('logs', `${name}.log`)}. If it hangs, restart Muster.` }
      : namedBy(variable, url);
  const readiness = checkReadiness(localUrl);
  const findings = await Promise.all([
    ok('launcher', `Process ${pid} runs from ${data.root}.`),
    checkPostgres(server('postgres', 'MUSTER_DATABASE_URL', databaseUrl), { isRunning: true }),
    redisUrl ? checkRedis(server('redis', 'MUSTER_REDIS_URL', redisUrl)) : [],
    natsUrl ? checkNats(server('nats', 'MUSTER_NATS_URL', natsUrl)) : [],
    checkBlobs(data, run.bucket ?? BucketSettings.parse({})),
    ...SERVICES.map((service) => checkService(service, run, data)),
    readiness,
    checkSandbox(run.bubblewrap),
    checkChromium(),
    checkDisk(data),
    ...(run.proxies ?? []).map(checkProxy),
    withProviders ? readiness.then((ready) => checkProviders({ dataDir: data.root }, ready)) : [],
  ]);
  return findings.flat();
}
