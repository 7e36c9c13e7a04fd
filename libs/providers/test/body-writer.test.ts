import { Base64 } from '@muster/dialects';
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

test('files are written as base64 wherever they stand, and anew when they differ', async () => {
  const file = fc
    .tuple(
      fc.constantFrom(0, 1, 2, 3, 49_152, 100_001),
      fc.constantFrom('a', 'b'),
      fc.constantFrom('', 'data:"é;base64,'),
    )
    .map(([size, fill, prefix]) => new Base64(Buffer.alloc(size + 1, fill).subarray(1), prefix));
  const message = fc.record({
    none: item,
    content: fc.array(fc.oneof(item, file, fc.record({ file })), { maxLength: 3 }),
  });
  await fc.assert(
    fc.property(fc.array(fc.array(fc.oneof(file, message), { maxLength: 3 }), { maxLength: 4 }), (lists) => {
      const writer = new BodyWriter();
      for (const messages of lists) expect(writer.write({ messages }).toString()).toBe(JSON.stringify({ messages }));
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
