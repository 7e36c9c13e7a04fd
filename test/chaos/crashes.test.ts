import { routes } from '@muster/api';
import { call, latch, liveText, muster, openSession, say, until } from '@muster/testkit';
import { isAlive, problem, query, userTexts, useStack, WAITING_COMMAND } from '../support.ts';

const stack = useStack({ ownServers: true, env: { MUSTER_DRAIN_SECONDS: '5' } });
beforeEach(() => stack.ready());

/** Runs `fault` in the middle of a command, checks that the command ran once, and returns its one result. */
async function duringCommand(fault) {
  const s = await openSession(stack, [call('bash', { command: WAITING_COMMAND }), say('Over.')]);
  const watch = s.watch();
  const turn = await s.send();
  await until('the command', () => s.file('began'));
  await fault(s);
  await until('the file to be written', () =>
    s.put('go', '').then(
      () => true,
      () => false,
    ),
  );
  expect(await s.ended(turn)).toMatchObject({ status: 'completed', text: 'Over.' });
  await until('the client to catch up', () => watch.seen.at(-1).type === 'turn.finished');
  watch.stop();
  expect(watch.seen.filter((event) => event.seq)).toEqual(await s.events());
  expect(await s.file('began')).toBe('x\n');
  const results = await s.events('tool.finished');
  expect(results).toHaveLength(1);
  return results[0];
}

test.each(['agent-worker', 'gateway', 'nats', 'postgres'])(
  '%s dies during a command: its real result is kept',
  async (name) => {
    expect(await duringCommand(() => stack.restart(name))).toMatchObject({
      status: 'ok',
      text: 'finished\n[exit code 0]',
    });
  },
);

test('a turn that waits for a person has no worker, and survives a restart of everything', async () => {
  const s = await openSession(stack, [call('ask_user', { question: 'Which?' })]);
  const turn = await s.send();
  await s.asked();
  expect(await query(stack.run.databaseUrl, 'select owner from sessions where id = $1', [s.id])).toEqual([
    { owner: null },
  ]);
  await stack.stop();
  await stack.start();
  await s.decide('allow', 'That one.');
  expect([(await s.ended(turn)).status, (await s.events('tool.finished'))[0].text]).toEqual(['completed', 'That one.']);
});

test("what a command changed before its runner was killed can be undone, and the session hears of its process's end", async () => {
  const script = [
    call('bash', { command: 'sleep 600', run_in_background: true }),
    call('bash', { command: `echo new > a; ${WAITING_COMMAND}` }),
  ];
  const s = await openSession(stack, script);
  await s.put('a', 'old');
  const turn = await s.send();
  await until('the command', () => s.file('began'));
  await stack.restart('tool-runner');
  expect((await s.ended(turn)).changes.files.map(({ path }) => path)).toEqual(['a', 'began']);
  await s.client.call(routes.undoTurn, { params: turn, body: {} });
  expect([await s.file('a'), await s.file('began')]).toEqual(['old', null]);
  await until('the news', () => JSON.stringify(s.requests.at(-1).body).includes('The runner that had it stopped'));
});

test('a command outlasts the grace of a stopping runner: its outcome is unknown, until a person says what happened', async () => {
  let s;
  const result = await duringCommand((session) => {
    s = session;
    return stack.restart('tool-runner', 'SIGTERM');
  });
  expect(result).toMatchObject({ status: 'unknown', text: expect.stringMatching(/Check its effects/) });
  const inbox = async (client = s.client) =>
    (await client.call(routes.listUnknownCalls, { query: { sessionId: s.id, open: true, forMe: true } })).items;
  expect(await inbox()).toMatchObject([{ id: result.callId, tool: 'bash', target: WAITING_COMMAND, finding: null }]);

  const { client: stranger } = await stack.addUser('member');
  const resolve = (finding, client = s.client) =>
    client.call(routes.resolveUnknownCall, { params: result, body: { finding } });
  await expect(resolve('happened', stranger)).rejects.toMatchObject(problem(404));
  const said = await muster([
    'unknown',
    'resolve',
    result.callId,
    'partly',
    'It',
    'began.',
    '--data-dir',
    stack.dataDir,
  ]);
  expect([said.stdout, (await resolve('happened')).finding, await inbox()]).toEqual([
    'It is on record as partly.\n',
    'partly',
    [],
  ]);
  await s.run('Go on.');
  expect(userTexts(s.requests.at(-1)).slice(-2)).toEqual([
    expect.stringMatching(/bash call whose outcome was unknown.*in part. They say: It began.$/),
    'Go on.',
  ]);
});

test("a runner's death is no loss of a host folder's files", async () => {
  const s = await openSession(stack, [call('bash', { command: WAITING_COMMAND }), say('Over.')], {
    source: { kind: 'folder', path: stack.folder() },
  });
  const turn = await s.send();
  await until('the command', () => s.file('began'));
  await stack.restart('tool-runner', 'SIGTERM');
  expect(await s.ended(turn)).toMatchObject({ status: 'completed', text: 'Over.' });
  expect([await s.events('notice'), await s.file('began')]).toEqual([[], 'x\n']);
});

test('the worker and the runner die together: the turn still ends, and the command is not run again', async () => {
  const result = await duringCommand(() => Promise.all([stack.restart('agent-worker'), stack.restart('tool-runner')]));
  expect(result.status).toBe('unknown');
});

test('a runner that died between two calls costs neither of them', async () => {
  const hold = latch();
  const read = { call: 'read_file', args: { path: 'a' } };
  const s = await openSession(stack, [say(read), say(hold, read, { call: 'bash', args: { command: 'cat a' } })]);
  await s.put('a', 'x');
  const turn = await s.send();
  await until('the second step', () => s.requests.length === 2);
  await stack.restart('tool-runner');
  hold.open();
  await s.ended(turn);
  expect((await s.events('tool.finished')).map((result) => result.status)).toEqual(['ok', 'ok', 'ok']);
});

test('a runner that was silent for too long is dead for good, and leaves when it wakes', async () => {
  let paused;
  const result = await duringCommand(async (s) => {
    [paused] = stack.signal('tool-runner', 'SIGSTOP');
    await until('the call to be given up', async () => (await s.events('tool.finished')).length);
    process.kill(paused, 'SIGCONT');
    await until('the runner to leave', () => !isAlive(paused));
  });
  expect(result.status).toBe('unknown');
});

test('a runner that is recorded as dead leaves, even if the word to do so was lost', async () => {
  const s = await openSession(stack, [call('bash', { command: 'true' })]);
  await s.run();
  const [pid] = stack.pids('tool-runner');
  await query(stack.run.databaseUrl, 'insert into dead_runners (id) select runner from working_copies where id = $1', [
    s.workspaceId,
  ]);
  await until('the runner to leave', () => !isAlive(pid));
});

test('a worker dies mid-answer: the model is asked again, and the lost call counts at its hold', async () => {
  const modelFields = { prices: { input: '0', output: '10' }, maxOutputTokens: 1000 };
  const s = await openSession(stack, (_, n) => (n ? say('Whole.') : say('Half', latch())), {
    modelFields,
    provider: { maxConcurrency: 1 },
  });
  const turn = await s.send();
  await until('the request', () => s.requests.length);
  await stack.restart('agent-worker');
  expect((await s.ended(turn)).text).toBe('Whole.');
  expect(await s.ledger()).toMatchObject([
    { outcome: 'unknown', usage: null, estimated: true, costUsd: '0.01' },
    { outcome: 'ok', costUsd: '0.0001' },
  ]);
});

test('a worker that is told to stop lets its call end, and another goes on', async () => {
  const hold = latch();
  const s = await openSession(stack, [say(hold, { call: 'find_files', args: {} }), say('Over.')]);
  const turn = await s.send();
  await until('the request', () => s.requests.length);
  stack.signal('agent-worker', 'SIGTERM');
  await until('it to drain', () =>
    stack.admin.call(routes.getReadiness, {}).then(
      () => false,
      () => true,
    ),
  );
  hold.open();
  expect((await s.ended(turn)).text).toBe('Over.');
  expect((await s.ledger()).map((row) => row.outcome)).toEqual(['ok', 'ok']);
});

test('while Postgres is away nothing is accepted, and an answer that arrives meanwhile is kept', async () => {
  const hold = latch();
  const s = await openSession(stack, [say(hold, 'Kept.')]);
  const turn = await s.send();
  await until('the request', () => s.requests.length);
  // A paused launcher cannot start it again.
  process.kill(stack.run.pid, 'SIGSTOP');
  try {
    const [postgres] = stack.signal('postgres', 'SIGINT');
    await until('Postgres to stop', () => !isAlive(postgres));
    await expect(s.send()).rejects.toMatchObject(problem(503, /database/));
    hold.open();
    await until('the answer to be sent', () => s.requests[0].closed);
  } finally {
    process.kill(stack.run.pid, 'SIGCONT');
  }
  expect([(await s.ended(turn)).text, s.requests.length]).toEqual(['Kept.', 1]);
});

test('while NATS is away a cancel still arrives, and a turn that was accepted runs afterwards', async () => {
  const [running, waiting] = [await openSession(stack, [say('Begun', latch())]), await openSession(stack, [])];
  const watch = running.watch();
  const turn = await running.send();
  await until('text', () => liveText(watch.seen));
  watch.stop();
  let accepted;
  stack.signal('nats', 'SIGSTOP');
  try {
    accepted = await waiting.send();
    await running.cancel(turn);
    expect(await running.ended(turn)).toMatchObject({ status: 'cancelled', text: 'Begun' });
  } finally {
    await stack.restart('nats');
  }
  expect((await waiting.ended(accepted)).status).toBe('completed');
});

test('a model call outlasts a NATS that is away for longer than a lease', async () => {
  const hold = latch();
  const [calling, commanding] = [
    await openSession(stack, [say(hold, 'Kept.')]),
    await openSession(stack, [call('bash', { command: WAITING_COMMAND })]),
  ];
  const turns = [await calling.send(), await commanding.send()];
  await until('both calls', async () => calling.requests.length && (await commanding.file('began')));
  process.kill(stack.run.pid, 'SIGSTOP');
  try {
    stack.signal('nats', 'SIGKILL');
    const isHandedOn = async () =>
      (await query(stack.run.databaseUrl, 'select from sessions where id = $1 and owner is null', [commanding.id]))
        .length;
    await until('the worker to give up what needs NATS', isHandedOn);
    hold.open();
    expect([(await calling.ended(turns[0])).text, calling.requests.length]).toEqual(['Kept.', 1]);
  } finally {
    process.kill(stack.run.pid, 'SIGCONT');
  }
  await stack.ready();
  await commanding.put('go', '');
  expect(await commanding.ended(turns[1])).toMatchObject({ status: 'completed' });
});

describe('with two workers', () => {
  const pair = useStack({ args: ['--scale', 'agent-worker=2'] });

  test('one that stalls while NATS and Postgres restart is not taken for dead', async () => {
    const sql = (text) => query(pair.run.databaseUrl, text).catch(() => []);
    const [stalled] = pair.pids('agent-worker');
    process.kill(stalled, 'SIGSTOP');
    try {
      await Promise.all([pair.restart('nats'), pair.restart('postgres')]);
      // By then its lease is over, and with it the time in which others look at its connection.
      await until(
        'its silence',
        async () => (await sql("select from workers where seen_at < now() - interval '9 s'")).length,
      );
      expect(await query(pair.run.databaseUrl, 'select from workers where is_gone')).toEqual([]);
    } finally {
      process.kill(stalled, 'SIGCONT');
    }
  });

  test('one that is paused past its lease wakes to find that it can do nothing', async () => {
    const hold = latch();
    const append = (line) => ({ call: 'bash', args: { command: `echo ${line} >> n` } });
    const replies = [say(hold, append('stale')), say(append('fresh')), say('Over.')];
    const s = await openSession(pair, (_, n) => replies[n]);
    const turn = await s.send();
    const logged = await until('its owner', () =>
      pair.launcher.stdout.split('\n').find((line) => line.includes(turn.id) && line.includes('turn started')),
    );
    await until('the request', () => s.requests.length);
    const { pid } = JSON.parse(logged);
    process.kill(pid, 'SIGSTOP');
    try {
      hold.open();
      await s.ended(turn);
    } finally {
      process.kill(pid, 'SIGCONT');
    }
    const before = await s.events();
    // Once it has stopped, it has done all that it was going to.
    process.kill(pid, 'SIGTERM');
    await until('it to stop', () => !isAlive(pid));
    expect([await s.file('n'), await s.events(), s.requests.length]).toEqual(['fresh\n', before, 3]);
    expect(await query(pair.run.databaseUrl, 'select from model_calls where outcome is null')).toEqual([]);
  });
});
