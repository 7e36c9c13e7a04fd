import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { routes } from '@muster/api';
import { call, freePort, openSession, refuse, until } from '@muster/testkit';
import { obtain } from '../../apps/cli/src/launcher/programs/obtain.ts';
import { openSchedule } from '../schedules/support.ts';
import { skipFileIf, whyMissing } from '../skipping.ts';
import { useSharedStack } from '../support.ts';

// The build of conda-forge has no promtool.
const PROMETHEUS = {
  title: 'Prometheus',
  names: ['prometheus'],
  oldest: [2, 40],
  debian: 'prometheus',
  debianParts: /^promtool$/,
};
skipFileIf(await whyMissing(obtain(PROMETHEUS)));

const RULES = join(process.cwd(), 'deploy/prometheus/alerts.yml');
const guide = fs.readFileSync('docs/guides/monitoring.md', 'utf8');
const dashboard = JSON.parse(fs.readFileSync('deploy/grafana/muster.json', 'utf8'));
const stack = useSharedStack();
const webhook = createServer((_, response) => response.end());
let [prometheus, address] = [];

async function ask(path, query = {}) {
  const answer = await (await fetch(`http://${address}/api/v1/${path}?${new URLSearchParams(query)}`)).json();
  if (answer.status !== 'success') throw new Error(`${JSON.stringify(query)}: ${answer.error}`);
  return answer.data;
}
const alerts = async () => (await ask('rules')).groups.flatMap(({ rules }) => rules);
const metricsIn = (text) => [...new Set(text.match(/\b(muster_\w+|process_\w+|up(?=\{))/g))];
const captured = (text, pattern) => Array.from(text.matchAll(pattern), ([, found]) => found);

/** Waits until a list of faults is empty, and fails with the last one. */
async function expectNone(findFaults) {
  let faults;
  await until('the scrapes', async () => {
    faults = await findFaults();
    return !faults.length;
  }).finally(() => expect(faults).toEqual([]));
}

beforeAll(async () => {
  const [, scrape] = /```yaml\n(.*?)```/s.exec(guide);
  const config = scrape.replace('/path/to/the/data-folder', stack.dataDir).replace('/path/to/alerts.yml', RULES);
  fs.writeFileSync(join(stack.scratch, 'prometheus.yml'), `global: { scrape_interval: 1s }\n${config}`);
  address = `127.0.0.1:${await freePort()}`;
  const { path, env } = await obtain(PROMETHEUS);
  const flags = ['--config.file=prometheus.yml', '--storage.tsdb.path=data', `--web.listen-address=${address}`];
  prometheus = spawn('setpriv', ['--pdeathsig=KILL', path, ...flags], {
    cwd: stack.scratch,
    env: { PATH: process.env.PATH, ...env },
    stdio: 'ignore',
  });

  // A metric with labels has no series until its first event.
  await (await openSession(stack, [call('bash', { command: 'true' })])).run();
  await (await openSession(stack, [refuse(400, 'No.')])).run();
  const schedule = await openSchedule(stack, []);
  await schedule.ended(await schedule.fire());
  await once(webhook.listen(0, '127.0.0.1'), 'listening');
  const body = { name: 'w', url: `http://127.0.0.1:${webhook.address().port}`, workspaceId: schedule.workspaceId };
  await stack.admin.call(routes.testWebhook, { params: await stack.admin.call(routes.createWebhook, { body }) });
  await until('Prometheus', async () => (await alerts().catch(() => [])).length);
});

afterAll(async () => {
  webhook.close().closeAllConnections();
  if (prometheus?.kill('SIGKILL')) await once(prometheus, 'exit');
});

test("every query of the dashboard finds series in a running Muster, with its legend's labels", async () => {
  const targets = dashboard.panels.flatMap(({ targets = [] }) => targets);
  expect(targets.length).toBeGreaterThan(25);
  async function faultOf({ expr, legendFormat = '' }) {
    const query = expr.replaceAll('$job', 'muster').replaceAll('$__rate_interval', '5m');
    const { result } = await ask('query', { query });
    const labels = captured(legendFormat, /\{\{(\w+)}}/g);
    return result.some(({ metric }) => labels.every((label) => metric[label])) ? [] : query;
  }
  await expectNone(async () => (await Promise.all(targets.map(faultOf))).flat());
});

test('every metric and label that an alert names is exported', async () => {
  async function faultsOf({ name, query, annotations }) {
    const labels = [
      ...captured(query, /\bby \((.*?)\)/g).flatMap((list) => list.split(', ')),
      ...captured(query, /(\w+)=~?"/g),
      ...captured(JSON.stringify(annotations), /\$labels\.(\w+)/g),
    ];
    const series = await Promise.all(metricsIn(query).map((metric) => ask('series', { 'match[]': metric })));
    const exported = series.flat().flatMap(Object.keys);
    const isWhole = series.every(({ length }) => length) && labels.every((label) => exported.includes(label));
    return series.length && isWhole ? [] : name;
  }
  await expectNone(async () => (await Promise.all((await alerts()).map(faultsOf))).flat());
});

test('the values that alerts look for, and the metrics that autoscalers read, are those that Muster exports', () => {
  const selectors = ['muster_turns_total{status="failed"}', 'muster_model_calls_total{finish="error"}'];
  selectors.push('muster_jobs_total{status="completed"}', 'muster_worker_load', 'muster_runner_load');
  const faultOf = async (query) => ((await ask('query', { query })).result.length ? [] : query);
  return expectNone(async () => (await Promise.all(selectors.map(faultOf))).flat());
});

test('the guide lists every metric and every alert', async () => {
  const metrics = Object.keys(await ask('metadata'));
  expect(metrics.length).toBeGreaterThan(20);
  const names = [...metrics, ...(await alerts()).map(({ name }) => name)];
  expect(names.filter((name) => !guide.includes(`\`${name}\``))).toEqual([]);
});

test('promtool accepts the rules, and they fire when they should', async () => {
  const { path, env } = await obtain(PROMETHEUS);
  const promtool = async (...args) => (await promisify(execFile)(join(path, '../promtool'), args, { env })).stdout;
  expect(await promtool('check', 'rules', '--lint-fatal', RULES)).toContain('SUCCESS');
  expect(await promtool('test', 'rules', 'test/deployment/alerts.test.yml')).toContain('SUCCESS');
});
