import fs from 'node:fs';
import { zh } from '../src/words/zh.ts';

const source = fs
  .globSync('apps/console/src/**/*.{ts,tsx}')
  .map((file) => fs.readFileSync(file, 'utf8'))
  .join('\n');
const used = new Set([...source.matchAll(/\bt(?:\(|n\([^']+'[^']+',)\s*'([^']+)'/g)].map(([, text]) => text));
const placeholders = (text) => (text.match(/\{\w+}/g) ?? []).sort();

test('every text has its Chinese, and none is left over', () => {
  expect(used.size).toBeGreaterThan(400);
  expect([...used].filter((text) => !zh[text])).toEqual([]);
  expect(Object.keys(zh).filter((text) => !used.has(text))).toEqual([]);
});

test('a translation is Chinese, and has the same placeholders', () => {
  for (const [english, chinese] of Object.entries(zh))
    expect([english, /\p{Script=Han}/u.test(chinese), placeholders(chinese)]).toEqual([
      english,
      true,
      placeholders(english),
    ]);
});

test('no words stand in a page without being translated', () => {
  const bare = source.match(/(?<=[^=]>)\s*[A-Z][a-z]+( [a-z]+)*\s*(?=<\/)|\b(label|title|hint|about)="[^"]*"/g) ?? [];
  expect(new Set(bare.map((text) => text.trim()))).toEqual(new Set(['Muster', 'title="Muster"', 'Esc']));
});
