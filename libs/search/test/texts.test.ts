import { estimateTokens } from '@muster/metering';
import * as fc from 'fast-check';
import { chunksOf, tidied } from '../src/chunks.ts';
import { keysOf, questionOf, termsOf, wordsOf } from '../src/terms.ts';

const finds = (question, text) => wordsOf(questionOf(question)).every((word) => termsOf(text).includes(word));

test.each([
  ['getUserById', 'def get_user_by_id(x)'],
  ['get-user-by-id', 'GetUserByID'],
  ['user', 'repo.getUserById(7)'],
  ['http server', 'new HTTPServer()'],
  ['deploying migrations', 'The migration was deployed.'],
  ['cafe', 'Café'],
  ['ＰＯＳＴＧＲＥＳ', 'postgres'],
  ['1.2.3', 'since 1.2.3.'],
  ['数据库', '我们的数据库连接池很小'],
  ['redis 缓存', '使用Redis缓存会话'],
])('%s finds %s', (question, text) => {
  expect(wordsOf(questionOf(question))).not.toEqual([]);
  expect(finds(question, text)).toBe(true);
});

test.each([
  ['C++', 'C#'],
  ['1.2.3', '3.2.1'],
  ['getUserById', 'getUserByName'],
  ['发布', '布发'],
])('%s is not %s', (question, text) => expect(finds(question, text)).toBe(false));

test('words that say nothing ask for nothing', () => {
  for (const text of ['What is it?', '这个是什么？', '?!']) expect(wordsOf(questionOf(text))).toEqual([]);
});

test('two indexes share no keys', () => {
  const [one, other] = ['a', 'b'].map((id) => keysOf(id.repeat(12), 'the same few words 一样的话'));
  expect(one.filter((key) => other.includes(key))).toHaveLength(0);
});

describe('chunks', () => {
  const outline = (name, text) =>
    [...chunksOf(name, text)].map(({ heading, fromLine, toLine }) => [heading, fromLine, toLine]);

  test('follow headings, and not the comments in a block of code', () => {
    const text = 'Intro\n\n# Guide\n\n## Install\n```sh\n# as root\nmake\n```\n\nUse\n---\nRun it.\n\n# Other\nMore.';
    expect(outline('a.md', text)).toEqual([
      ['', 1, 1],
      ['Guide > Install', 3, 9],
      ['Guide > Use', 11, 13],
      ['Other', 15, 16],
    ]);
    expect(outline('a.txt', '第一章 总则\n内容。\n一、范围\n内容。')).toEqual([
      ['第一章 总则', 1, 2],
      ['第一章 总则 > 一、范围', 3, 4],
    ]);
  });

  test.each(['```npm i``` first', '````\n```\n# no\n````', '- ```sh\n  # no\n  ```'])('see past %j', (code) => {
    expect(outline('a.md', `# A\n${code}\n# B\nb`).map(([heading]) => heading)).toEqual(['A', 'B']);
  });

  test('keep a declaration with its comment', () => {
    const body = '    total = total + price_of(item)\n'.repeat(10);
    expect(outline('a.py', `def first():\n${body}\n# The second.\n@cached\ndef second():\n${body}`)).toEqual([
      ['first', 1, 11],
      ['second', 13, 25],
    ]);
  });

  test('part a long section between paragraphs, and a long line between sentences', () => {
    const paragraph = `${'A line of the paragraph goes on.\n'.repeat(20)}`.trim();
    expect([...chunksOf('a', `${paragraph}\n\n${paragraph}\n\n${paragraph}`)].map(({ text }) => text)).toEqual(
      Array(3).fill(paragraph),
    );
    for (const { text } of chunksOf('a', '这是一个完整的句子。'.repeat(200))) expect(text).toMatch(/^这.*。$/);
  });

  test('lose nothing, repeat nothing, and stay small', async () => {
    const piece = fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom('\n', '\r\n', '\n# h\n', '\n```\n', '\n===\n', 'def f', '😀'.repeat(300), 'x'.repeat(1500)),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 40 }), fc.constantFrom('a.md', 'a.py'), async (pieces, name) => {
        const whole = tidied(pieces.join(''));
        const texts = [...chunksOf(name, whole)].map(({ text }) => text);
        expect(texts.join('').replace(/\s/g, '')).toBe(whole.replace(/\s/g, ''));
        expect(texts.filter((text) => !text.isWellFormed() || estimateTokens(text) > 360)).toEqual([]);
      }),
    );
  });
});
