import * as fc from 'fast-check';
import { BodyWriter } from '../src/index.ts';

const item = fc.oneof(
  fc.constantFrom(undefined, 'é😀\n"', 'long'.repeat(20_000), { a: 1, b: [2] }, { b: [2], a: 1 }, { a: 1, b: [2, 3] }),
  fc.jsonValue({ maxDepth: 2, stringUnit: 'grapheme' }),
);
const list = fc.array(item, { maxLength: 4 });
const body = fc.record({ tools: list, limit: item, messages: list, last: item }, { requiredKeys: [] });

test('each request is its JSON, whatever the one before it was', async () => {
  await fc.assert(
    fc.property(fc.array(body, { minLength: 2 }), (bodies) => {
      const writer = new BodyWriter();
      for (const one of bodies) expect(writer.write(structuredClone(one)).toString()).toBe(JSON.stringify(one));
    }),
  );
});

test('what the last request held is not encoded again', () => {
  let encodings = 0;
  const earlier = { toJSON: () => `encoding ${++encodings}` };
  const writer = new BodyWriter();
  writer.write({ messages: [{ earlier }] });
  expect(writer.write({ messages: [{ earlier }, 'new'] }).toString()).toBe(
    '{"messages":[{"earlier":"encoding 1"},"new"]}',
  );
});
