import * as fc from 'fast-check';
import { addUsage, costOf, NO_USAGE, sumUsd } from '../src/index.ts';

test.each([
  [{ input: 10, cacheWrite: 100_000, output: 1000 }, { input: '5', cacheWrite: '6.25', output: '25' }, '0.65005'],
  [{ cacheRead: 1_000_000, reasoning: 1_000_000 }, { input: '0.1', output: '0.2' }, '0.3'],
  [{ input: 1 }, { input: '0.000000000000000001', output: '0' }, '0.000000000000000000000001'],
  [{ output: 1e12 }, { input: '0', output: '999999999' }, '999999999000000'],
  [{ input: 5 }, { input: '0', output: '0' }, '0'],
  [{ input: 5 }, null, null],
])('%j at %j costs %p', (usage, prices, cost) => {
  expect(costOf({ ...NO_USAGE, ...usage }, prices)).toBe(cost);
});

test('the costs of calls add up to the cost of their tokens, to the last digit', () => {
  const count = fc.nat(1e7);
  const usage = fc.record({ input: count, cacheRead: count, cacheWrite: count, output: count, reasoning: count });
  const price = fc.stringMatching(/^\d{1,4}(\.\d{1,18})?$/);
  return fc.assert(
    fc.property(fc.array(usage), fc.record({ input: price, output: price, cacheRead: price }), (calls, prices) => {
      expect(sumUsd(calls.map((one) => costOf(one, prices)))).toBe(costOf(calls.reduce(addUsage, NO_USAGE), prices));
    }),
  );
});
