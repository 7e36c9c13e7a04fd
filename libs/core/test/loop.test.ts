import { giveUp } from '../src/give-up.ts';
import { retryDelayMs, withFailure } from '../src/steps/retry.ts';
import { answer, Simulation, simulate } from './simulation.ts';

test('a step that only reads costs one commit, and any other two', async () => {
  const commits = async (count, name) =>
    (await simulate({ reply: (_, n) => (n < count ? answer('', name) : answer('done')) })).commits;
  expect([await commits(0), await commits(2, 'look'), await commits(2, 'act')]).toEqual([2, 4, 6]);
});

test('a read that is slow has its start stored meanwhile', async () => {
  const reply = (_, n) => (n ? answer('done') : answer('', 'look'));
  const lasts = [];
  const session = new Simulation({ reply, trouble: () => lasts.push(session.log.at(-1).type) && 'slow' });
  session.queue();
  await session.settle();
  expect(lasts).toContain('tool.started');
});

test('once a budget has had no room, each call asks for its hold after the last cost is stored', async () => {
  const reply = (_, n) => (n < 2 ? answer('', 'look') : answer('done'));
  const session = new Simulation({ reply, trouble: () => (session.requests.length ? 'no-room' : undefined) });
  session.queue();
  await session.settle();
  const [first, ...later] = session.of('model.started');
  const storedBefore = ({ callId }) =>
    session.log.slice(0, session.holds.get(callId)).filter(({ type }) => type === 'model.finished').length;
  expect([session.holds.has(first.callId), later.map(storedBefore)]).toEqual([false, [1, 2]]);
  expect(session.requests.map(({ outputCap }) => outputCap)).toEqual([undefined, 1, 1]);
  expect([...session.runs.values()]).toEqual([1, 1]);
});

test('a commit whose reply is lost costs no model call', async () => {
  const session = await simulate({ trouble: () => 'lose-reply', reply: () => answer('done') });
  expect(session.of('model.finished').map((event) => event.finish)).toEqual(['stop']);
});

test('a turn whose model call keeps killing workers is failed', async () => {
  let points = 0;
  // Each worker gets as far as sending the request.
  const session = await simulate({ trouble: () => (++points % 4 ? undefined : 'crash'), reply: () => answer('done') });
  expect([session.requests.length, session.of('turn.finished')[0].error.code]).toEqual([5, 'too_many_crashes']);
});

test.each([
  [{}, { total: 0, inARow: 0 }, 500],
  [{}, { total: 3, inARow: 3 }, 4000],
  [{ retryAfterMs: 30_000 }, { total: 0, inARow: 0 }, 30_000],
  [{ retryAfterMs: 3_600_000 }, { total: 0, inARow: 0 }, null],
  [{}, { total: 4, inARow: 4 }, null],
  [{}, { total: 20, inARow: 0 }, null],
  [{ retryable: false }, { total: 0, inARow: 0 }, null],
  [{ isBusy: true }, { total: 0, inARow: 4 }, 8000],
  [{ isBusy: true }, { total: 0, inARow: 14 }, 60_000],
  [{ isBusy: true }, { total: 0, inARow: 15 }, null],
  [{ isBusy: true, hasFallback: true }, { total: 0, inARow: 4 }, null],
  [{}, { total: 0, inARow: 6 }, 32_000],
])('a failure %j after %j is tried again in %p ms', (failure, earlier, delay) => {
  expect(retryDelayMs({ retryable: true, ...failure }, earlier, failure.hasFallback, 0)).toBe(delay);
});

test('only a failure that may have been billed counts against the whole turn', () => {
  const after = (charge) => withFailure({ total: 1, inARow: 1 }, { estimated: false, ...charge }).total;
  expect([{ costUsd: '0' }, { costUsd: null }, { costUsd: '0.1' }, { estimated: true }].map(after)).toEqual([
    1, 1, 2, 2,
  ]);
});

test('a turn that is given up ends an interruption first, and nested calls in their order before their parent', () => {
  const calls = (...ids) => ids.map((id) => ({ id, name: 'act', arguments: {} }));
  const step = [
    { type: 'model.finished', toolCalls: calls('a', 'b') },
    { type: 'program.waiting', callId: 'a', calls: calls('a.1') },
    { type: 'program.waiting', callId: 'a', calls: calls('a.2') },
    { type: 'setup.started', calls: calls('setup') },
  ];
  const ends = giveUp('turn', step, { code: 'too_many_crashes', detail: '' });
  expect(ends.map(({ callId, type }) => callId ?? type)).toEqual(['setup', 'a.1', 'a.2', 'a', 'b', 'turn.finished']);
});
