import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CopyFiles, HANDLERS } from '../src/index.ts';
import { TOOL_SPECS } from '../src/specs.ts';

let outer;
let files;
const at = (name) => join(outer, 'copy', name);

beforeEach(() => {
  outer = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'muster-tools-')));
  fs.mkdirSync(at(''));
  files = new CopyFiles(join(outer, 'copy'));
});
afterEach(() => fs.rmSync(outer, { recursive: true }));

async function use(name, args) {
  const { handle } = HANDLERS.find(({ spec }) => spec.name === name);
  return handle({ path: 'f', ...args }, { files, targets: [await files.inspect('f')] });
}

async function edit(before, args) {
  fs.writeFileSync(at('f'), before);
  return { ...(await use('edit_file', args)), after: fs.readFileSync(at('f')) };
}

function read(content, args) {
  fs.writeFileSync(at('f'), content);
  return use('read_file', args);
}

const FORMS = {
  'UTF-8': (text) => Buffer.from(text),
  'a byte order mark': (text) => Buffer.from(`\ufeff${text}`),
  CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'no final newline': (text) => Buffer.from(text.trimEnd()),
  'UTF-16LE': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'Latin-1': (text) => Buffer.from(text, 'latin1'),
};

test('every spec has its handler', () => {
  expect(HANDLERS.map(({ spec }) => spec)).toEqual(TOOL_SPECS);
});

test.each(Object.entries(FORMS))(
  'a file saved with %s reads like a clean one, and an edit keeps its form',
  async (_, save) => {
    expect((await read(save('café\none\ntwo\n'))).text).toMatch(
      /^1\|café\n\|one\n\|two(\n\[This file is not UTF-8.*)?$/,
    );
    const { after } = await edit(save('café\none\ntwo\n'), { old_text: 'one\ntwo', new_text: '1\n$&\n2' });
    expect(after).toEqual(save('café\n1\n$&\n2\n'));
  },
);

describe('read_file', () => {
  const lines = Array.from({ length: 30 }, (_, index) => `L${index + 1}`).join('\n');

  test('numbers the first line and every tenth, and says where to go on', async () => {
    expect((await read(lines, { offset: 8, limit: 4 })).text).toBe(
      '8|L8\n|L9\n10|L10\n|L11\n[Lines 8-11 of 30. Go on with offset 12.]',
    );
    expect(await read(lines, { offset: 31 })).toMatchObject({
      status: 'error',
      text: expect.stringMatching(/has 30 lines/),
    });
  });

  test('gives whole lines within its limit, and cuts only a line that is longer than all of that', async () => {
    expect((await read(`${'x'.repeat(30_000)}\n`.repeat(2))).text).toMatch(/^1\|x{30000}\n\[Lines 1-1 of 2/);
    expect((await read('x'.repeat(60_000))).text).toMatch(/^1\|x{50000}\n\[Line 1 has 60000 characters/);
  });

  test('names a file that is empty, binary or too large', async () => {
    expect((await read('')).text).toBe('[f is empty.]');
    await expect(read('\x89PNG\0')).rejects.toThrow(/binary/);
    await expect(read(Buffer.alloc(17 * 1024 * 1024, 'x'))).rejects.toThrow(/at most/);
  });
});

describe('edit_file', () => {
  test.each([
    ['a\nb\na\n', { old_text: 'a', new_text: 'x' }, /more than once \(lines 1, 3\)/],
    ['aaa', { old_text: 'aa', new_text: 'x' }, /more than once/],
    ['a\n  b\nc\n', { old_text: 'b\n c', new_text: 'x' }, /not found. Its first line is at line 2/],
    [
      'a\nb\n',
      {
        edits: [
          { old_text: 'a', new_text: 'A' },
          { old_text: 'z', new_text: 'Z' },
        ],
      },
      /^Edit 2 of 2/,
    ],
    ['a\r\nb\nc', { old_text: 'a\nb', new_text: 'x' }, /not found/],
    [Buffer.from('\xc4\xe3 a', 'latin1'), { old_text: 'a', new_text: '好' }, /only ASCII/],
  ])('leaves %j as it is when it cannot apply %j', async (before, args, reason) => {
    expect(await edit(before, args)).toEqual({
      status: 'error',
      text: expect.stringMatching(reason),
      after: Buffer.from(before),
    });
  });

  test('replaces every match when told to, and keeps the mode', async () => {
    fs.writeFileSync(at('f'), '', { mode: 0o750 });
    const { text, after } = await edit('a b a', { old_text: 'a', new_text: '', replace_all: true });
    expect([text, after.toString(), fs.statSync(at('f')).mode & 0o777]).toEqual([
      'Edited f (2 replacements).',
      ' b ',
      0o750,
    ]);
    expect(fs.readdirSync(at(''))).toEqual(['f']);
  });
});

describe('paths', () => {
  test('are followed as a command would follow them', async () => {
    fs.mkdirSync(at('a/b'), { recursive: true });
    const links = { deep: 'a/b', absolute: '/workspace/a', up: '..', host: outer, loop: 'loop' };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, at(name));
    const paths = [
      'deep/../x',
      'absolute/new/y',
      '/workspace/a',
      at('a'),
      'up/x',
      'host',
      '/workspace2/a',
      'a/../../copy/a',
    ];
    const resolved = await Promise.all(paths.map(async (path) => (await files.inspect(path)).resolved));
    expect(resolved).toEqual(['a/x', 'a/new/y', 'a', 'a', null, null, null, null]);
    await expect(files.inspect('loop')).rejects.toThrow(/loop of links/);
  });

  test('that become links after they were checked lead nowhere', async () => {
    fs.writeFileSync(join(outer, 'secret'), 'outside');
    const [throughFolder, asFile] = [await files.inspect('d/secret'), await files.inspect('f')];
    fs.symlinkSync(outer, at('d'));
    fs.symlinkSync(join(outer, 'secret'), at('f'));
    await expect(files.open(throughFolder)).rejects.toThrow(/d\/secret/);
    await expect(files.open(asFile)).rejects.toThrow(/changed while/);
    await expect(files.write(throughFolder, Buffer.from('x'))).rejects.toThrow(/d\/secret/);
    await files.write(asFile, Buffer.from('x'));
    expect(fs.readFileSync(join(outer, 'secret'), 'utf8')).toBe('outside');
  });
});
