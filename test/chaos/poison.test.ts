import { routes } from '@muster/api';
import { call, latch, openSession, say, until } from '@muster/testkit';
import { query, useStack } from '../support.ts';

// It stands in for a bug: whichever worker reads this text dies.
const BUG = `const { parse } = JSON;
  if (process.argv[1].includes('agent-worker'))
    JSON.parse = (text, ...rest) => (/POISON/.test(text) && /turn.queued/.test(text) ? process.kill(process.pid, 'SIGKILL') : parse(text, ...rest));`;
const stack = useStack({
  ownServers: true,
  env: { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(BUG)}` },
});

test('a turn that keeps killing workers is failed, and the turns that died with it are not', async () => {
  const hold = latch();
  const innocents = await Promise.all([1, 2, 3, 4].map(() => openSession(stack, [say(hold, 'Alive.')])));
  const turns = await Promise.all(innocents.map((s) => s.send()));
  await until('their requests', () => innocents.every((s) => s.requests.length));
  const culprit = await openSession(stack, []);
  const poisoned = await culprit.send('POISON');
  const strikes = async () =>
    (await query(stack.run.databaseUrl, 'select strikes from sessions where id = $1', [culprit.id]))[0].strikes;
  const failed = await until(
    'it to be given up',
    async () => {
      // Those that are tried ahead of it pass by getting on, as a call that ends within seconds would.
      if ((await strikes()) >= 3) hold.open();
      const turn = await culprit.client.call(routes.getTurn, { params: poisoned });
      return turn.error && turn;
    },
    150,
  );
  expect(failed).toMatchObject({
    status: 'failed',
    error: { code: 'too_many_crashes', detail: expect.stringMatching(/^One worker after another/) },
  });
  for (const [n, s] of innocents.entries())
    expect(await s.ended(turns[n])).toMatchObject({ status: 'completed', text: 'Alive.' });
  expect(stack.launcher.stderr.match(/agent-worker ended/g)).toHaveLength(5);
});

test('a turn that is given up in the middle of a step leaves a history that can go on', async () => {
  const s = await openSession(stack, [call('run_code', { input: 'await tools.bash({ command: "touch a" })' })], {
    mode: 'ask',
  });
  const turn = await s.send();
  const { id } = await s.asked();
  await query(stack.run.databaseUrl, 'update sessions set strikes = 5, wake_at = now() where id = $1', [s.id]);
  expect((await s.ended(turn)).error.code).toBe('too_many_crashes');
  expect(await s.client.call(routes.getApproval, { params: { id } })).toMatchObject({ status: 'cancelled' });
  expect(await s.run()).toMatchObject({ status: 'completed', text: 'Done.' });
});

test('a turn that is given up during its setup says that the outcome is unknown, and its session goes on', async () => {
  const s = await openSession(stack, [call('bash', { command: 'true' })], { workspace: { setup: 'sleep 300' } });
  const turn = await s.send();
  await until('the setup', async () => (await s.events('tool.started')).length);
  await query(stack.run.databaseUrl, 'update sessions set strikes = 5 where id = $1', [s.id]);
  stack.signal('agent-worker', 'SIGKILL');
  expect((await s.ended(turn)).error.code).toBe('too_many_crashes');
  expect(await s.events('tool.finished')).toMatchObject([
    { name: 'set_up', status: 'unknown' },
    { name: 'bash', status: 'cancelled' },
  ]);
  expect(await s.run()).toMatchObject({ status: 'completed', text: 'Done.' });
});

test('a turn whose last step cannot even be read is ended all the same', async () => {
  const s = await openSession(stack, [call('ask_user', { question: 'Well?' })]);
  const turn = await s.send();
  await s.asked();
  const sql = (text) => query(stack.run.databaseUrl, text, [s.id]);
  await sql("update events set payload = 'damaged' where session_id = $1 and type = 'model.started'");
  await sql('update sessions set strikes = 5, wake_at = now() where id = $1');
  expect((await s.ended(turn)).error.code).toBe('too_many_crashes');
  expect((await s.client.call(routes.listApprovals, { query: { sessionId: s.id, status: 'pending' } })).items).toEqual(
    [],
  );
});

test("a place at a provider that a session failed to give back is another's to take", async () => {
  const [gone, id] = [await openSession(stack, []), 'one-at-a-time'];
  const s = await openSession(stack, [], { provider: { id, maxConcurrency: 1 } });
  await query(stack.run.databaseUrl, 'insert into provider_slots values ($1, 1, $2, 0)', [id, gone.id]);
  expect(await s.run()).toMatchObject({ status: 'completed' });
});
