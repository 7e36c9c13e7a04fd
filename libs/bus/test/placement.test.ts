import { randomUUID } from 'node:crypto';
import { shortIdOf } from '@muster/contracts';
import { chooseRunner } from '../src/choose-runner.ts';
import { RunnerFinder } from '../src/runner-finder.ts';

const workspaceId = randomUUID();
const copy = { id: randomUUID(), workspaceId, source: { kind: 'git', url: 'https://example.com/r.git' } };
const warm = [shortIdOf(workspaceId)];
const runner = (name, fields) => ({
  runner: name,
  disk: name,
  status: 'serving',
  load: 0.2,
  copies: 0,
  warm: [],
  ...fields,
});

test.each([
  ['has least to do', { copies: 3 }, { copies: 4 }],
  ['has most room', { load: 0.3 }, { load: 0.6 }],
  ['has a warm base', { warm, copies: 5 }, {}],
  ['is cold, but has far less to do', {}, { warm, copies: 12 }],
  ['is cold and busy, but not full', { copies: 90 }, { warm, load: 0.95 }],
  ['has the disk that the copy was on', { disk: 'last', load: 1, copies: 90 }, { warm }],
])('a copy goes to the runner that %s', (_, chosen, other) => {
  expect(chooseRunner([runner('other', other), runner('chosen', chosen)], copy, 'last').runner).toBe('chosen');
});

/** A process that has heard one heartbeat of each runner, and hears no more. */
function finderOf(runners, asked = [], knowsAll = true) {
  const heard = new Map(runners.map((state) => [state.runner, { ...state }]));
  const watch = {
    knowsAll,
    get known() {
      return [...heard.values()];
    },
    note: (state) => heard.set(state.runner, state),
  };
  return new RunnerFinder(watch, async (name, { mostCopies = Number.POSITIVE_INFINITY }) => {
    asked.push(name);
    await Promise.resolve();
    const state = runners.find((one) => one.runner === name);
    if (state.isSilent) return undefined;
    const answer = state.lacksFolder ? 'no_folder' : state.copies > mostCopies ? 'busy' : 'taken';
    if (answer === 'taken') state.copies++;
    return { answer, state: { ...state } };
  });
}

test('a burst from twenty processes spreads although one runner is warm, with three messages a copy at most', async () => {
  const [runners, asked] = [[runner('a', { warm }), runner('b'), runner('c'), runner('d')], []];
  const finders = Array.from({ length: 20 }, () => finderOf(runners, asked));
  await Promise.all(finders.flatMap((finder) => Array.from({ length: 5 }, () => finder.find(copy))));
  const counts = runners.map(({ copies }) => copies);
  expect(counts.reduce((sum, count) => sum + count)).toBe(100);
  expect(Math.max(...counts)).toBeLessThan(50);
  expect(Math.min(...counts)).toBeGreaterThan(10);
  expect(asked.length).toBeLessThanOrEqual(300);
});

test('a runner that drains or does not answer is passed over', async () => {
  const runners = [runner('a', { status: 'draining' }), runner('b', { isSilent: true }), runner('c', { copies: 50 })];
  expect((await finderOf(runners).find(copy)).runner).toBe('c');
});

test('a folder is said to be nowhere only when every runner has said that it lacks it', async () => {
  const lacking = runner('a', { lacksFolder: true });
  expect(await finderOf([lacking]).find(copy)).toBe('no_folder');
  expect(await finderOf([lacking], [], false).find(copy)).toBeUndefined();
  for (const unsure of [{ isSilent: true }, { status: 'draining' }])
    expect(await finderOf([lacking, runner('b', unsure)]).find(copy)).toBeUndefined();
});
