import { START_MS } from '@muster/testkit';
import { whyNoHosts } from '../hosts/several-hosts.ts';
import { skipIf } from '../skipping.ts';
import { runChaos } from './chaos.ts';
import { CHECKERS, violationsIn } from './checkers.ts';
import { everyFault } from './lanes.ts';

const seed = process.env.SEED ?? '1';
const obstacle = await whyNoHosts();

describe(`fifty sessions under faults of every service and server (SEED=${seed})`, () => {
  let run;
  beforeAll(async () => {
    run = await runChaos({ seed, onHosts: !obstacle, inject: (faults) => everyFault(faults, seed, { seconds: 20 }) });
  }, START_MS);

  test('keep every promise', () => {
    expect(run.violations).toEqual({});
    const { faultsByTarget, sideEffects, approvals, programs, plans, subagents, turns, runs } = run.figures;
    expect(Object.keys(faultsByTarget).length).toBeGreaterThanOrEqual(6);
    expect(
      Math.min(sideEffects, approvals, programs, plans, subagents, turns.completed, Object.keys(runs).length),
    ).toBeGreaterThan(0);
  });

  skipIf(obstacle, test)('include a wiped disk, and S3 being away', () =>
    expect(Object.keys(run.figures.faultsByKind)).toEqual(expect.arrayContaining(['disk wiped', 'away'])),
  );

  const logOf = ({ logs, accepted }) => logs.get(accepted[0].sessionId);
  const drop = (list, fits) => list.splice(list.findIndex(fits), 1);
  const TAMPERINGS = {
    'every accepted turn ended': (evidence) => drop(logOf(evidence), ({ type }) => type === 'turn.finished'),
    'each child was started once, and its end reached its parent once': ({ logs }) =>
      [...logs.values()].map((log) => drop(log, ({ type }) => type === 'child.finished')),
    'no side effect happened twice': ({ effects }) => effects.push(effects[0]),
    'results tell the truth about side effects': ({ effects }) => effects.push('line-0'),
    "every finished turn's files survive, but for what it was told that it had lost": ({ effects }) =>
      effects.splice(0),
    'each log has no gaps': (evidence) => logOf(evidence).splice(1, 1),
    'every call has one result': ({ logs }) =>
      [...logs.values()].map((log) => drop(log, ({ type }) => type === 'tool.finished')),
    'the provider saw only valid histories': ({ requests }) =>
      requests.push({ shape: '[{"role":"assistant","calls":["a"]},{"role":"user"}]' }),
    'the ledger has one row for each request': ({ rows }) => rows.push(rows.find(({ outcome }) => outcome === 'ok')),
    'no hold is left open, and the totals equal the rows': ({ rows }) => Object.assign(rows[0], { outcome: null }),
    'each client saw each event once, in order': ({ seen, accepted }) => seen.get(accepted[0].sessionId).reverse(),
    'every due time has one row': ({ runs }) => runs.unshift(runs.find(({ trigger }) => trigger !== 'event')),
    'every delivery that was acknowledged has run once': ({ delivered }) => delivered.push({ eventId: 'lost' }),
    'nothing broke by itself': (evidence) =>
      Object.assign(evidence, { launcherSaid: 'gateway ended (1), and is being started again.' }),
  };
  test.each(Object.keys(CHECKERS))('would show if it were not so that %s', (name) => {
    const copy = (value) =>
      Array.isArray(value)
        ? value.map(copy)
        : value instanceof Map
          ? new Map(copy([...value]))
          : value?.constructor === Object
            ? { ...value }
            : value;
    const evidence = Object.fromEntries(copy(Object.entries(run.evidence)));
    TAMPERINGS[name](evidence);
    expect(Object.keys(violationsIn(evidence))).toContain(name);
  });
});
