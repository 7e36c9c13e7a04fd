import { ApiError, isTransient } from '../src/index.ts';

test('a request is worth repeating if it was not read in time, or no gateway was there to answer', () => {
  const statuses = [400, 404, 408, 409, 429, 500, 502, 503];
  const errorOf = (status) => new ApiError({ title: '', status, code: '', detail: '' });
  expect(statuses.filter((status) => isTransient(errorOf(status)))).toEqual([408, 502, 503]);
});
