import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '@muster/testkit';
import { printTable } from './figures.ts';
import { cpuMs, memoryMb } from './processes.ts';
import { Muster } from './servers.ts';

const [SESSIONS, STREAMS, AT_ONCE] = [10_000, 2000, 20];
// Until Node has given its garbage back, autovacuum has been round, and idle connections to Postgres have closed.
const SETTLE_MS = 75_000;
const WATCH_MS = 60_000;

async function atRest(muster, state) {
  await sleep(SETTLE_MS);
  const before = cpuMs(muster.pid);
  await sleep(WATCH_MS);
  const memoryOf = (name) => memoryMb(muster.stack.pids(name)[0]);
  const metrics = muster.stack.run.processes.find(({ name }) => name === 'agent-worker').metricsPort;
  const said = await (await fetch(`http://127.0.0.1:${metrics}/metrics`)).text();
  return {
    state,
    'CPU, % of a core': ((cpuMs(muster.pid) - before) / WATCH_MS) * 100,
    'all, MB': memoryMb(muster.pid),
    'gateway, MB': memoryOf('gateway'),
    'worker, MB': memoryOf('agent-worker'),
    "worker's heap, MB": /^nodejs_heap_size_used_bytes (\d+)/m.exec(said)[1] / 2 ** 20,
  };
}

/** New sessions, each with one turn that has reached that status. */
async function fill(muster, order, status) {
  const text = JSON.stringify(order);
  const ids = [];
  const addMore = async () => {
    while (ids.length < SESSIONS) {
      const at = ids.push('') - 1;
      ids[at] = await muster.addSession({ mode: 'ask' });
      await muster.api(`sessions/${ids[at]}/turns`, { text });
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, addMore));
  const count = async () => (await muster.sql(`select count(*)::int from turns where status = '${status}'`))[0].count;
  await until(`all turns to be ${status}`, async () => (await count()) === SESSIONS, 300);
  return ids;
}

export async function waiting({ model, folder }) {
  await using muster = await Muster.start(model, folder);
  const rows = [await atRest(muster, 'new')];
  // A worker that has run at all is larger than a new one, whatever became of the turns.
  await fill(muster, {}, 'completed');
  rows.push(await atRest(muster, `${SESSIONS} turns have ended`));
  const ids = await fill(muster, { steps: 1, tool: 'bash', args: { command: 'touch made' } }, 'waiting');
  rows.push(await atRest(muster, `and ${SESSIONS} sessions wait for approval`));
  const streams = [];
  for (const id of ids.slice(0, STREAMS)) streams.push((await muster.stream(id)).on('error', () => {}).resume());
  rows.push(await atRest(muster, `and ${STREAMS} streams are open`));
  assert.ok(streams.every((stream) => !stream.destroyed));
  for (const stream of streams) stream.destroy();
  printTable('At rest, with Postgres, Redis, NATS and the launcher', rows);
}
