import fs from 'node:fs';
import { PROBLEM_STATUS, TurnError } from '@muster/api';
import { AUDIT_ACTIONS } from '@muster/client';
import { AUDIT_ZH } from '../src/words/audit-zh.ts';
import { FAILURES } from '../src/words/server/failures.ts';
import { GATE } from '../src/words/server/gate.ts';
import { ISSUES } from '../src/words/server/issues.ts';
import { PHRASES } from '../src/words/server/phrases.ts';
import { REFUSALS } from '../src/words/server/refusals.ts';
import { translate } from '../src/words/server/translate.ts';

const entries = Object.entries({ ...GATE, ...FAILURES, ...ISSUES, ...REFUSALS, ...PHRASES });
const textsOf = (glob) =>
  fs
    .globSync(glob, { exclude: (path) => /(node_modules|\/test)$/.test(path) })
    .map((file) => fs.readFileSync(file, 'utf8'));
const read = (glob) => textsOf(glob).join('\n');
const namesIn = (text) => [...text.matchAll(/\{~?(\w+)}/g)].map(([, name]) => name);

test('every code of a problem and of a failed turn has its words', () => {
  // The test of all texts then asks for their Chinese.
  const source = read('apps/console/src/words/server/codes.ts');
  const codes = [...Object.keys(PROBLEM_STATUS), ...TurnError.shape.code.options];
  expect(codes.filter((code) => !source.includes(` ${code}: t(`))).toEqual([]);
});

test('every reason of the gate, and all advice about a provider, has its Chinese', () => {
  const judging = textsOf('libs/policy/src/**/*.ts').filter((text) => /\bverdict\(|modeReason/.test(text));
  const source = [...judging, read('libs/providers/src/failures.ts')].join('\n').replace(/^\s*(\/\*|\*|\/\/).*/gm, '');
  const literals = [...source.matchAll(/(['"`])((?:(?!\1).)*)\1/g)].map(([, , text]) => text);
  const texts = literals.filter((text) => / \S+[^'.]\.$/.test(text));
  const parts = texts.flatMap((text) => text.split(/\$\{[^}]*}|`[^`]*`|\.(?: |$)/)).map((part) => part.trim());
  const keys = entries.map(([key]) => key).join('\n');
  expect(texts.length).toBeGreaterThan(40);
  expect(parts.filter((part) => !keys.includes(part))).toEqual([]);
});

test('the server still says every sentence that has an entry', () => {
  const source = read('libs/**/*.ts').replaceAll('\\', '');
  const isSaid = (key) => key.split(/\{~?\w+}|\|/).every((part) => source.includes(part.trim()));
  expect(entries.map(([key]) => key).filter((key) => !isSaid(key))).toEqual([]);
});

test('a wording names only what its sentence has', () => {
  const strays = entries.filter(([key, wording]) =>
    namesIn([wording].flat().join()).some((name) => !namesIn(key).includes(name)),
  );
  expect(strays).toEqual([]);
  for (const [action, english] of Object.entries(AUDIT_ACTIONS))
    expect([action, namesIn(AUDIT_ZH[action]).sort()]).toEqual([action, namesIn(english).sort()]);
});

test.each([
  ["The team's rule refuses `curl * in x`. .env may hold secrets.", '团队规则拒绝：`curl * in x`。.env 可能含有机密。'],
  ['Mode write needs approval for commands.', '“写入”模式下，运行命令需要批准。'],
  ['A rule allows changes to files in docs/.', '有规则允许：docs/ 中的修改文件。'],
  [
    'Provider acme refused the API key. An admin must give it a valid one. (401 Bad key. Sorry)',
    '服务商 acme 拒绝了 API 密钥。需要管理员提供有效的密钥。(401 Bad key. Sorry)',
  ],
  ['$& {path} is read-only.', '$& {path} 是只读的。'],
  ['A sentence of an older release. And another', 'A sentence of an older release. And another'],
])('%s', (english, chinese) => {
  expect(translate(english, 'zh-CN').text).toBe(chinese);
});

test('in English, an id gives way to words', () => {
  const said =
    'Turn 01a2b3c4-0000-7000-8000-000000000000 is running, and may change the files. Fork when it has ended.';
  expect(translate(said, 'en').text).toBe('A turn is running, and may change the files. Fork when it has ended.');
});
