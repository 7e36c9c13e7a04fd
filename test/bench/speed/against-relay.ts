import { median, medians, printTable } from './figures.ts';
import { cpuMs } from './processes.ts';
import { Muster, startRelay } from './servers.ts';
import { reading, runTurns, STREAMING } from './turns.ts';

const streaming = (count) => async (model, server) => {
  const { turns } = await runTurns(model, server, count, STREAMING, 1000);
  return {
    per: ['turn', count],
    'first text, ms': median(turns.map((turn) => turn.firstTextMs)),
    'lag of a delta, ms': median(turns.flatMap((turn) => turn.lagsMs)),
  };
};

const looping = (count) => async (model, server) => {
  const { seconds } = await runTurns(model, server, count, reading('small', 10));
  return { per: ['step', count * 10], 'steps a second': (count * 10) / seconds };
};

async function long(model, server) {
  const before = await server.storedBytes();
  const [{ requests }] = (await runTurns(model, server, 1, reading('large', 200))).turns;
  const gaps = requests.slice(1).map(({ askedAt }, at) => askedAt - requests[at].askedAt);
  return {
    per: ['step', 200],
    'an early step, ms': median(gaps.slice(5, 14)),
    'a last step, ms': median(gaps.slice(-9)),
    'stored, MB': ((await server.storedBytes()) - before) / 1e6,
  };
}

/** Each workload is run once before it is measured, so these are the figures of a server that has been up for a while. */
async function measure(start, workload, { model, folder }) {
  await using server = await start(model, folder);
  await workload(model, server);
  const before = cpuMs(server.pid);
  const { per, ...figures } = await workload(model, server);
  return { [`CPU a ${per[0]}, ms`]: (cpuMs(server.pid) - before) / per[1], ...figures };
}

const comparing = (title, workloads) => async (bench) => {
  const rows = [];
  for (const [name, workload] of Object.entries(workloads)) {
    const runs = { Muster: [], Relay: [] };
    for (let run = 0; run < bench.runs; run++) {
      runs.Muster.push(await measure(Muster.start, workload, bench));
      runs.Relay.push(await measure(startRelay, workload, bench));
    }
    for (const [server, figures] of Object.entries(runs)) rows.push({ sessions: name, server, ...medians(figures) });
  }
  printTable(title, rows);
};

export const streams = comparing('Turns that begin within a second, and each stream 200 deltas in 4 s', {
  50: streaming(50),
  200: streaming(200),
  500: streaming(500),
});
export const loops = comparing('Turns at once, each with 10 steps that read 256 bytes', {
  20: looping(20),
  100: looping(100),
});
export const longTurn = comparing('One turn of 200 steps that each read 4 KiB', { 1: long });
