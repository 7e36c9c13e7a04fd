import { defaultMemoryMib } from '../src/limits/limited.ts';

test.each([
  [1, 512],
  [4, 2048],
  [8, 2048],
  [64, 16_384],
])('on a machine of %i GiB a session may use %i MiB', (gib, mib) => {
  expect(defaultMemoryMib(gib * 2 ** 30)).toBe(mib);
});
