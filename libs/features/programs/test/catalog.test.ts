import { PROGRAM_LIMITS } from '../rules/limits.ts';
import { Catalog } from '../runner/host/catalog.ts';

const tool = (name, description = '') => ({ name, description, input_schema: {}, direct_only: false });

test('pages of a search give every tool once', () => {
  const tools = Array.from({ length: 45 }, (_, n) => tool(`server__tool-${n}`));
  const pages = [0, 20, 40].map((offset) => new Catalog(tools).search('', 100, offset, PROGRAM_LIMITS).value);
  expect(pages.map((page) => page.next_offset)).toEqual([20, 40, null]);
  expect(pages.flatMap((page) => page.tools.map(({ name }) => name))).toEqual(tools.map(({ name }) => name));
});

test('a definition over 256 KiB is refused, and its tool can still be found', () => {
  const catalog = new Catalog([tool('huge', '字'.repeat(90_000))]);
  expect(catalog.describe('huge', PROGRAM_LIMITS)).toEqual({ error: expect.stringContaining('262144 bytes') });
  expect(catalog.search('huge', 1, 0, PROGRAM_LIMITS).value.total).toBe(1);
});
