import { CrashLoopQuarantine } from '../src/crash-loop-quarantine.ts';

const never = new Promise(() => {});

test('a session that gets nowhere holds up only those with as many crashes, and only until it has passed', async () => {
  const quarantine = new CrashLoopQuarantine();
  const passed = Promise.withResolvers();
  const begun = [];
  // As if their worker had not yet been lost, so that no time runs out.
  const enter = (crashCount, passing) =>
    quarantine.enter({ crashCount, silentMs: -1e9 }, passing).then(() => begun.push(crashCount));
  const worst = [enter(4, passed.promise), enter(4, passed.promise)];
  await Promise.all([enter(3, never), enter(2, never)]);
  expect(begun.toSorted()).toEqual([2, 3, 4]);
  passed.resolve();
  await Promise.all(worst);
  expect(begun).toHaveLength(4);
});
