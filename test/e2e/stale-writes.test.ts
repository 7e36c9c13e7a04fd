import fs from 'node:fs';
import { join } from 'node:path';
import { routes } from '@muster/api';
import { call, inOrder, latch, openSession, say, until } from '@muster/testkit';
import pg from 'pg';
import { useStack } from '../support.ts';

const stack = useStack();
const READ = call('read_file', { path: 'plan.md' });
const WRITE = call('write_file', { path: 'plan.md', content: 'mine\n' });
const REFUSED = { status: 'error', text: expect.stringMatching(/has changed since you read it/) };

async function withPlan(script) {
  const s = await openSession(stack, script);
  await s.put('plan.md', 'one\n');
  return s;
}

test('what a program has read guards a write in a later turn, after a restart of everything', async () => {
  const reading = call('run_code', { input: `await tools.read_file({ path: 'plan.md' })` });
  const s = await withPlan([reading, say('Read.'), WRITE, READ, WRITE]);
  await s.run();
  await s.put('plan.md', 'theirs\n');
  await stack.stop();
  fs.rmSync(join(stack.dataDir, 'blobs', 'sessions', s.id), { recursive: true, force: true });
  await stack.start();
  expect(await s.results()).toMatchObject([REFUSED, { text: '1|theirs' }, { status: 'ok' }]);
  expect((await s.client.call(routes.listSavedFiles, { params: s })).items).toEqual([]);
});

async function readsRun() {
  const { metricsPort } = stack.run.processes.find(({ name }) => name === 'tool-runner');
  const metrics = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
  return Number(/muster_tool_seconds_count\{.*tool="read_file".*\} (\d+)/.exec(metrics)?.[1]);
}

test('a read that is lost with its worker has shown the model nothing', async () => {
  const edited = latch();
  const s = await withPlan(inOrder(READ, say(edited, ...READ.pieces), WRITE));
  const turn = await s.send();
  await until('the second request', () => s.requests[1]);
  await s.put('plan.md', 'theirs\n');

  // While the session is locked, the second read runs and cannot be stored.
  const db = new pg.Client(stack.run.databaseUrl);
  await db.connect();
  await db.query('begin');
  await db.query('select from sessions where id = $1 for update', [s.id]);
  const before = await readsRun();
  edited.open();
  await until('the read to run', async () => (await readsRun()) > before);
  stack.signal('agent-worker', 'SIGKILL');
  await db.query(`select pg_terminate_backend(pid, 60000) from pg_stat_activity where usename like '%worker%'`);
  await db.end();

  await s.ended(turn);
  expect(await s.events('tool.finished')).toMatchObject([{ text: '1|one' }, REFUSED]);
  expect(await s.file('plan.md')).toBe('theirs\n');
});

test("the model's own command is a change that it has not seen", async () => {
  const s = await withPlan([READ, call('bash', { command: 'echo two >> plan.md' }), WRITE]);
  expect((await s.results()).at(-1)).toMatchObject(REFUSED);
});

test.each([
  ['stays as it is', undefined, 'mine\n'],
  ['changes', 'theirs\n', 'theirs\n'],
])('an approved write over a file that %s while the approval waits', async (_, change, after) => {
  const s = await withPlan([READ, WRITE]);
  await s.rule({ effect: 'ask', tool: 'write_file' });
  const turn = await s.send();
  await s.asked();
  if (change) await s.put('plan.md', change);
  await s.decide('allow');
  // The person is shown the changed file anew.
  if (change) await s.decide('allow');
  await s.ended(turn);
  expect(await s.file('plan.md')).toBe(after);
});
