import { reprice } from '../src/index.ts';

test('a lost call is repriced at its worst case, with the cache that it had asked for', () => {
  const costOf = (held) =>
    reprice({ outcome: 'unknown', usage: null, terms: null, held }, { input: '5', output: '25', cacheWrite: '6.25' })
      .costUsd;
  const held = { input: 100_000, output: 1000 };
  expect([costOf(held), costOf({ ...held, cachesAnHour: true })]).toEqual(['0.65', '1.025']);
});
