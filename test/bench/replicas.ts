// What background work costs as replicas are added. Usage: npm run bench:replicas -- [--workers N] [--gateways N] [--processes N]
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { openSession, Stack, say } from '@muster/testkit';
import { startNats } from '../replicas/nats-cluster.ts';
import { query } from '../support.ts';

const SECONDS = 20;
// Postgres may take this long to publish a connection's counts.
const SETTLE_MS = 11_000;
const EACH_SESSION = 8;
// A process takes some 30 of its runner's file descriptors.
const RUNNERS = 4;

const option = (fallback) => ({ type: 'string', default: String(fallback) });
const { values } = parseArgs({ options: { workers: option(12), gateways: option(4), processes: option(1000) } });

const nats = await startNats(1);
const stack = new Stack({
  ownServers: true,
  args: [`agent-worker=${values.workers}`, `gateway=${values.gateways}`, `tool-runner=${RUNNERS}`].flatMap((scale) => [
    '--scale',
    scale,
  ]),
  env: { MUSTER_NATS_URL: nats.url, MUSTER_RUNNER_PROCESSES: '10000', MUSTER_RUNNER_COMMANDS: '10000' },
});

async function counts() {
  const [{ transactions, rows }] = await query(
    stack.run.databaseUrl,
    'select xact_commit as transactions, tup_returned as rows from pg_stat_database where datname = current_database()',
  );
  const { in_msgs: messages, in_bytes: messageBytes } = await nats.servers[0].monitor('varz');
  return { transactions, rows, messages, messageBytes };
}

async function perSecond() {
  await sleep(SETTLE_MS);
  const before = await counts();
  await sleep(SECONDS * 1000);
  const after = Object.entries(await counts());
  return Object.fromEntries(after.map(([name, count]) => [name, Math.round((count - before[name]) / SECONDS)]));
}

async function startProcesses() {
  const start = { call: 'bash', args: { command: 'exec sleep 3600', run_in_background: true } };
  const script = () => [say(...Array(EACH_SESSION).fill(start))];
  let left = Math.ceil(values.processes / EACH_SESSION);
  const lane = async () => {
    while (left-- > 0) {
      const failed = (await (await openSession(stack, script())).results()).find(({ status }) => status !== 'ok');
      if (failed) throw new Error(`A process did not start: ${failed.text}\n${stack.launcher.stderr}`);
    }
  };
  await Promise.all(Array.from({ length: 16 }, lane));
  return (await query(stack.run.databaseUrl, 'select from processes')).length;
}

try {
  await stack.start();
  const idle = await perSecond();
  const processes = await startProcesses();
  console.log(`Each second, with ${values.workers} workers and ${values.gateways} gateways:`);
  console.table({ idle, [`${processes} processes`]: await perSecond() });
} finally {
  await stack.close();
  await nats.close();
}
