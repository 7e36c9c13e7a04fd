import iconv from 'iconv-lite';
import { FoundLines } from '../src/search/found-lines.ts';
import { bench, error } from './bench.ts';

const filled = (paths, text = 'needle\n') => Object.fromEntries(paths.map((path) => [path, text]));

describe('a name with the marks of a glob', () => {
  const PATHS = [
    ...['app/[slug]/page.tsx', 'app/s/page.tsx', 'app/(group)/[...all]/page.tsx', 'app/[id].tsx', 'app/i.tsx'],
    ...['{a}/x.ts', '{a,b}/x.ts', 'a/x.ts', 'b/x.ts', '!x', '!y/z.ts', 'v1.md', 'v2.md', ':odd'],
  ];

  test.each([
    ['app/[slug]/*.tsx', ['app/[slug]/page.tsx']],
    ['/workspace/app/[slug]/{page,layout}.tsx', ['app/[slug]/page.tsx']],
    ['./app/[slug]/', ['app/[slug]/page.tsx']],
    ['app/(group)', ['app/(group)/[...all]/page.tsx']],
    ['**/[...all]/*', ['app/(group)/[...all]/page.tsx']],
    ['[id].*', ['app/[id].tsx']],
    ['{a}/*', ['{a}/x.ts']],
    ['{a,b}/*', ['{a,b}/x.ts']],
    ['!x', ['!x']],
    ['!y/*', ['!y/z.ts']],
    ['!app/[slug]/**', PATHS.filter((path) => !path.includes('[slug]'))],
    ['{b,a}/*', ['a/x.ts', 'b/x.ts']],
    ['v[0-9].md', ['v1.md', 'v2.md']],
    ['!*.{ts,tsx,md}', ['!x', ':odd']],
  ])('is literal where it exists: %s', async (glob, expected) => {
    const { use } = bench(filled(PATHS));
    const { files } = (await use('find_files', { pattern: glob })).data;
    expect(files.toSorted()).toEqual(expected.toSorted());
    expect((await use('grep', { pattern: 'needle', glob })).data.matches.map(({ path }) => path)).toEqual(files);
  });

  test('is literal for git', async () => {
    const { use, git } = bench(filled(PATHS));
    git('init', '-q');
    git('config', 'user.name', 't');
    git('config', 'user.email', 't@localhost');
    const status = async (path) => (await use('git', { command: 'status', args: [path] })).text.split('\n').slice(1);
    expect(await status('app/[slug]/*.tsx')).toEqual(['?? app/[slug]/page.tsx']);
    expect(await status(':odd')).toEqual(['?? :odd']);
    expect(await status('v[12].md')).toEqual(['?? v1.md', '?? v2.md']);
    await use('git_commit', { message: 'two', paths: ['app/[slug]/page.tsx', 'app/[id].tsx'] });
    expect(git('ls-files')).toBe('app/[id].tsx\napp/[slug]/page.tsx');
  });

  test('that is ignored hides no other file', async () => {
    const { use } = bench({
      '.gitignore': '\\[ab\\].txt\n\\{a,b\\}/\n',
      ...filled(['[ab].txt', 'a.txt', '{a,b}/x', 'b/x']),
    });
    expect((await use('grep', { pattern: 'needle' })).text).toBe('a.txt:1:needle\nb/x:1:needle');
  });
});

test.each([
  ['Shot at 9.15\u202fAM/a.txt', 'Shot at 9.15 AM/a.txt', ', which has U+202F'],
  ['a\u00a0b.txt', 'a b.txt', ', which has U+00A0'],
  ['cafe\u0301/x.txt', 'café/x.txt', ', which has U+0301'],
  ['Ann’s – plan.txt', "Ann's - plan.txt", ', which has U+2019 and U+2013'],
  ['Docs/README.md', 'docs/readme.md', ''],
])('every tool names %s to whoever types %s', async (real, path, detail) => {
  const { use } = bench(filled([real]));
  const calls = [
    ...['read_file', 'list_dir', 'find_files', 'delete_file', 'present_artifact'].map((name) => [name, { path }]),
    ['grep', { pattern: 'x', path }],
    ['edit_file', { path, old_text: 'needle', new_text: 'x' }],
    ['write_version', { path, content: '' }],
    ['move_file', { from: path, to: 'other' }],
  ];
  for (const [name, args] of calls)
    expect([name, (await use(name, args)).text]).toEqual([
      name,
      expect.stringContaining(`${path} does not exist. Did you mean "${real}"${detail}?`),
    ]);
  expect((await use('read_file', { path: 'other.txt' })).text).toBe('other.txt does not exist.');
});

test('grep shows the text around a match, however long the line', async () => {
  const line = `${'é=1;'.repeat(5_000_000)}var retryLimit=7;${'b=2;'.repeat(1000)}`;
  const { use } = bench({ 'a.min.js': `${'c'.repeat(30_000)}\n${line}\nretryLimit\n` });
  const { data } = await use('grep', { pattern: 'retryLimit', context: 1 });
  expect(data.truncated).toBe(false);
  expect(data.matches.map(({ text }) => text)).toEqual([
    `${'c'.repeat(400)}…`,
    expect.stringMatching(/^…(é=1;){24}var retryLimit=7;[b=2;]+…$/),
    'retryLimit',
  ]);
});

test("ripgrep's output gives the same lines wherever it is cut", () => {
  const output = Buffer.from(
    `./é\x0012:3001:${'中'.repeat(1000)}found${'x'.repeat(3000)}\n./é\x0013-\n./b\x001:1:4:5\r\n`,
  );
  const read = (size) => {
    const found = new FoundLines(() => true);
    for (let at = 0; at < output.length; at += size) found.add(output.subarray(at, at + size));
    return Object.fromEntries(found.byFile);
  };
  for (const size of [1, 2, 7, 1000, output.length])
    expect(read(size)).toEqual({
      './é': [
        { line: 12, is_match: true, text: `…${'中'.repeat(100)}found${'x'.repeat(295)}…` },
        { line: 13, is_match: false, text: '' },
      ],
      './b': [{ line: 1, is_match: true, text: '4:5' }],
    });
});

describe('grep in a folder of mixed encodings', () => {
  const GERMAN = 'Erste Zeile\r\nDie Größe ändern für alle\r\n';
  const JAPANESE = 'これは日本語の文章です。設定ファイルを読み込みます。';
  const contents = {
    'a-1252.txt': iconv.encode(GERMAN, 'windows-1252'),
    'b-marked.txt': iconv.encode(GERMAN, 'utf-16le', { addBOM: true }),
    'c-unmarked.txt': iconv.encode(GERMAN, 'utf-16be'),
    'd-32.txt': iconv.encode(GERMAN, 'utf-32le', { addBOM: true }),
    'e-8.txt': GERMAN,
    'f-sjis.txt': iconv.encode(JAPANESE, 'shift_jis'),
    'g.bin': Buffer.concat([Buffer.of(0, 1, 2, 0, 0, 3), Buffer.from(GERMAN, 'latin1')]),
    'h.env': iconv.encode(GERMAN, 'windows-1252'),
  };
  const copy = () => bench(contents, {}, { unseen: [], secrets: true, except: [] });

  test.each(['Größe', 'alle$', 'Gr..e', 'Gr\\w+e '])('finds %s as read_file shows it', async (pattern) => {
    expect((await copy().use('grep', { pattern })).text.split('\n')).toEqual(
      Object.keys(contents)
        .slice(0, 5)
        .map((path) => `${path}:2:Die Größe ändern für alle`),
    );
  });

  test('takes no byte of a wide character for a letter, and no line of one file for context of the next', async () => {
    const { use } = copy();
    expect((await use('grep', { pattern: '日本語', context: 2 })).text).toBe(`f-sjis.txt:1:${JAPANESE}`);
    expect(contents['f-sjis.txt'].includes('{')).toBe(true);
    expect((await use('grep', { pattern: '{', literal: true })).text).toBe('Nothing matches.');
  });

  test('takes an encoding that is named, and still reads UTF-8 as such', async () => {
    const { use } = bench({ a: iconv.encode('да\n', 'koi8-r'), b: 'да\n' });
    expect((await use('grep', { pattern: 'да', encoding: 'koi8-r' })).text).toBe('a:1:да\nb:1:да');
    expect(await use('grep', { pattern: 'да', encoding: 'none' })).toMatchObject(error(/no encoding none/));
  });
});

test('a further search follows what has been ignored or tracked since the last', async () => {
  const { use, put, git } = bench({ 'd/.gitignore': 'out\n', ...filled(['d/out/a', 'd/z']) });
  git('init', '-q');
  const found = async () => (await use('grep', { pattern: 'needle' })).text;
  expect(await found()).toBe('d/z:1:needle');
  put('d/deep/out/flood', `needle ${'x'.repeat(300)}\n`.repeat(60_000));
  expect(await found()).toBe('d/z:1:needle');
  git('add', '--force', 'd/out/a');
  expect(await found()).toBe('d/out/a:1:needle\nd/z:1:needle');
});

test('a search that has found too much ends ripgrep, and gives what it has', async () => {
  const { use, shell } = bench(filled([...'abcdefghij'], 'needle\n'.repeat(400_000)));
  const { run } = shell;
  let printed = 0;
  shell.run = (command, watch) =>
    run(command, {
      ...watch,
      onOutput(bytes, stream) {
        printed += bytes.length;
        watch.onOutput(bytes, stream);
      },
    });
  const { status, text, data } = await use('grep', { pattern: 'needle' });
  expect([status, text.split('\n', 1)[0], data.truncated]).toEqual([
    'ok',
    expect.stringMatching(/^\w:1:needle$/),
    true,
  ]);
  // All of it would be over 80 MB.
  expect(printed).toBeLessThan(40_000_000);
});
