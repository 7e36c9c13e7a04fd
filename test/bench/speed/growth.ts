// What a session costs as it grows, and what a large attachment costs later turns.
import fs from 'node:fs';
import { routes } from '@muster/api';
import { PagedTranscript } from '@muster/client';
import { openSession, Stack, say, TestSession } from '@muster/testkit';
import { attach, pdf, runWith } from '../../context/files.ts';
import { query } from '../../support.ts';
import { printTable } from './figures.ts';
import { cpuMs, sum } from './processes.ts';

const [EARLY, LATE] = [20, 300];
const FILES = 20;
const TIMES = 20;
const AT_ONCE = 10;

const source = (n) =>
  Array.from(
    { length: 720 },
    (_, line) => `export const value${n}x${line} = ${(n * 7919 + line * 104729) % 1000003};`,
  ).join('\n');

async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

async function complete(s, text) {
  const { status, error } = await s.run(text);
  s.requests.length = 0;
  if (status !== 'completed') throw new Error(`A turn ended as ${status}: ${error?.detail}`);
}

async function cpuOfTurn(stack, s) {
  const spent = () => sum(['agent-worker', 'postgres'].flatMap((name) => stack.pids(name)).map(cpuMs));
  const before = spent();
  for (let n = 0; n < TIMES; n++) await complete(s, 'Hello.');
  return (spent() - before) / TIMES;
}

/** A turn "Read." reads five files of 27 KB. */
function reader() {
  let reads = 0;
  return (body) => {
    const usage = { prompt_tokens: Math.round(JSON.stringify(body).length / 4), completion_tokens: 50 };
    if (!body.tools?.length || body.messages.at(-1).content !== 'Read.') return { ...say('So far, so good.'), usage };
    const pieces = Array.from({ length: 5 }, () => ({ call: 'read_file', args: { path: `f${reads++ % FILES}.ts` } }));
    return { pieces, usage };
  };
}

/** As after an upgrade, none of them has a checkpoint. */
async function atOnce(stack, s) {
  const forks = [];
  for (let n = 0; n < AT_ONCE; n++) {
    const { id } = await s.client.call(routes.forkSession, { params: s, body: {} });
    forks.push(new TestSession(s.client, id, s.workspaceId, s.requests));
  }
  const neighbour = await openSession(stack, () => say('Here.'));
  await complete(neighbour);
  const calm = await timed(() => complete(neighbour));
  let [isBusy, slowest] = [true, 0];
  const all = timed(() => Promise.all(forks.map((fork) => complete(fork, 'Hello.')))).finally(() => {
    isBusy = false;
  });
  while (isBusy) slowest = Math.max(slowest, await timed(() => complete(neighbour)));
  const peak = /^VmHWM:\s+(\d+)/m.exec(fs.readFileSync(`/proc/${stack.pids('agent-worker')[0]}/status`, 'utf8'))[1];
  return {
    'all have answered, ms': await all,
    "the worker's peak, MB": peak / 1024,
    "a neighbour's turn before, ms": calm,
    'its slowest meanwhile, ms': slowest,
  };
}

export async function growth() {
  const stack = new Stack({ ownServers: true });
  try {
    await stack.start();
    const s = await openSession(stack, reader(), { modelFields: { contextWindow: 100_000 } });
    for (let n = 0; n < FILES; n++) await s.put(`f${n}.ts`, source(n));
    const rows = [];
    for (const turns of [EARLY, LATE]) {
      for (let n = rows.at(-1)?.turns ?? 0; n < turns; n++) await complete(s, 'Read.');
      const [{ log, checkpoint }] = await query(
        stack.run.databaseUrl,
        'select sum(octet_length(payload)) as log, (select length(state) from checkpoints) as checkpoint from events',
      );
      const { lastSeq } = await s.client.call(routes.getSession, { params: s });
      rows.push({
        turns,
        'log, MB': log / 1e6,
        'checkpoint, MB': checkpoint / 1e6,
        'opening it, ms': await timed(() => new PagedTranscript(s.client, s.id).catchUp(lastSeq)),
        'CPU of a one-word turn, ms': await cpuOfTurn(stack, s),
      });
    }
    printTable(
      'One session whose turns each read five files, with a window of 100,000 tokens. CPU is the worker and Postgres.',
      rows,
    );
    printTable(`${AT_ONCE} such sessions get a turn at once, with no checkpoint`, [await atOnce(stack, s)]);

    const attached = await openSession(stack, () => say('Seen.'), { modelFields: { pdf: true } });
    const without = await cpuOfTurn(stack, attached);
    await runWith(attached, [await attach(attached, 'large.pdf', pdf(1, 20e6))]);
    printTable('CPU of a one-word turn, ms', [
      { 'no file': without, 'after a PDF of 20 MB': await cpuOfTurn(stack, attached) },
    ]);
  } finally {
    await stack.close();
  }
}
