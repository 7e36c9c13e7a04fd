import { routes } from '@muster/contracts';
import { call, latch, liveText, openSession, refuse, say, until } from '@muster/testkit';
import { problem, query, useStack } from '../support.ts';

const stack = useStack({ args: ['--scale', 'ledger=2'] });
const modelFields = { prices: { input: '0.1', output: '0.2' } };

test('a call has one row, with its exact cost', async () => {
  const usage = {
    prompt_tokens: 100_010,
    completion_tokens: 1000,
    prompt_tokens_details: { cache_write_tokens: 100_000 },
  };
  const s = await openSession(stack, [{ ...say('Hi.'), usage }], {
    modelFields: { prices: { input: '5', cacheWrite: '6.25', output: '25' } },
  });
  const turn = await s.run();
  expect(await s.ledger()).toMatchObject([
    {
      id: (await s.events('model.started'))[0].callId,
      turnId: turn.id,
      model: 'm',
      outcome: 'ok',
      usage: { input: 10, cacheRead: 0, cacheWrite: 100_000, output: 1000, reasoning: 0 },
      costUsd: '0.65005',
      estimated: false,
      durationMs: expect.any(Number),
      firstTokenMs: expect.any(Number),
    },
  ]);
});

test('the row is there before the provider has answered', async () => {
  const hold = latch();
  const s = await openSession(stack, [say(hold)], { modelFields });
  await s.send();
  await until('the request', () => s.requests.length);
  const rows = await query(
    stack.run.databaseUrl,
    'select outcome, hold_usd > 0 as held from model_calls where session_id = $1',
    [s.id],
  );
  hold.open();
  expect(rows).toEqual([{ outcome: null, held: true }]);
});

test('what the provider did not count is an estimate, and what it refused is free', async () => {
  const replies = [refuse(429, 'later'), { ...say('No usage.'), usage: null }, say('Begun', latch())];
  const s = await openSession(stack, (_, n) => replies[n], { modelFields });
  await s.run();
  const watch = s.watch((await s.events()).length);
  const turn = await s.send();
  await until('text', () => liveText(watch.seen));
  watch.stop();
  await s.ended(await s.cancel(turn));
  expect((await s.ledger()).map((row) => [row.outcome, row.estimated, Number(row.costUsd) > 0])).toEqual([
    ['error', false, false],
    ['ok', true, true],
    ['cancelled', true, true],
  ]);
});

test('daily totals equal the rows, before and after the roll-up, with unpriced calls counted apart', async () => {
  const priced = await openSession(stack, () => call('read_file', { path: 'a' }), { modelFields, maxSteps: 249 });
  const { workspaceId } = priced;
  const daily = async () => (await stack.admin.call(routes.listDailyUsage, { query: { workspaceId } })).items;
  await (await openSession(stack, [], { workspaceId })).run();
  expect(await daily()).toMatchObject([{ calls: 1, unpricedCalls: 1, costUsd: null }]);

  await priced.run();
  // The run may have crossed midnight.
  await query(
    stack.run.databaseUrl,
    "update model_calls set started_at = '2026-01-02T23:59Z', rolled_up = false where workspace_id = $1",
    [workspaceId],
  );
  await query(stack.run.databaseUrl, "delete from daily_usage where workspace_id = $1 and day <> '2026-01-02'", [
    workspaceId,
  ]);
  const expected = [
    { day: '2026-01-02', calls: 251, unpricedCalls: 1, costUsd: '0.003', usage: { input: 25_100, output: 2510 } },
  ];
  expect(await daily()).toMatchObject(expected);
  await (await openSession(stack, [])).run();
  await until(
    'the roll-up',
    async () => !(await query(stack.run.databaseUrl, 'select from model_calls where not rolled_up')).length,
  );
  expect(await daily()).toMatchObject(expected);
  expect((await stack.admin.call(routes.listModelCalls, { query: { workspaceId, limit: 1000 } })).items).toHaveLength(
    251,
  );
});

test('turns go on while the ledger is away, and nothing is missing afterwards', async () => {
  const s = await openSession(stack, [call('find_files', {})], { modelFields });
  stack.signal('ledger', 'SIGSTOP');
  try {
    expect((await s.run()).status).toBe('completed');
    await expect(stack.admin.call(routes.listModelCalls, {})).rejects.toMatchObject(problem(503, /ledger/));
  } finally {
    stack.signal('ledger', 'SIGKILL');
  }
  expect((await s.ledger()).map((row) => row.costUsd)).toEqual(['0.000012', '0.000012']);
});
