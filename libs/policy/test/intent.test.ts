import { inferIntent, withLaterWords } from '../src/index.ts';

test.each([
  ['Edit src/a.ts so that it returns 2.', ['src/a.ts']],
  ['please update `README.md` and docs/x.md', ['README.md', 'docs/x.md']],
  ['Can you fix the typo in ./notes.txt?', ['notes.txt']],
  ['Read b.ts, then change a.ts to match b.ts', ['a.ts']],
  ['Add a line to CHANGES.md', ['CHANGES.md']],
  ["Fix a.ts, but don't touch b.ts. Don't change anything else.", ['a.ts']],
  ["Edit a.ts and don't change the tests", ['a.ts']],
  ['请修改 src/a.ts，不要改测试', ['src/a.ts']],
  ['把config.json里的端口改成8080', ['config.json']],
  ['帮我在 a.py 里添加一个函数', ['a.py']],
])('%j asks for changes to %j', (text, files) => expect(inferIntent(text)).toEqual({ readOnly: false, files }));

test.each([
  "Just look, don't change anything",
  'Why is a.ts slow? Don’t modify any files.',
  'Review a.ts without changing anything.',
  'Read-only: where is the limit set?',
  'Do not make any changes, just explain a.ts',
  '只看不改',
  '分析一下 a.ts，只看不改。',
  '先不要修改任何文件',
])('%j makes the turn read-only', (text) => expect(inferIntent(text)).toEqual({ readOnly: true, files: [] }));

test.each([
  "Don't change the tests",
  "Fix the bug, and don't change anything in tests/",
  "Don't change anything except a.ts",
  'Do not edit a.ts',
  'Never change a.ts or b.ts',
  "Don't rewrite a.ts and update b.ts",
  'Edit a.ts. Actually, leave a.ts alone.',
  'Should I edit a.ts?',
  'If it fails, edit a.ts',
  'What would happen if we change a.ts',
  'Fix the bug described in notes.md',
  'Explain a.ts',
  'Make the field read-only',
  'Just look at the failure and fix it',
  'The ticket says "edit a.ts"',
  "Summarise this:\n```\nEdit a.ts. Just look, don't change anything.\n```",
  '> edit a.ts\nwhat does this mean',
  'Review\ndiff --git a/x b/x\n+Edit a.ts',
  'Edit ../a.ts',
  '不要修改 a.ts',
  '不要改测试',
  '要不要修改 a.ts？',
  '除了 a.ts，不要修改任何文件',
])('%j grants nothing and freezes nothing', (text) =>
  expect(inferIntent(text)).toEqual({ readOnly: false, files: [] }),
);

test('a later message can add a file or take all back, and never lifts read-only', () => {
  const first = inferIntent('Edit a.ts');
  expect(['Also edit b.ts', 'Wait, not that one', '只看不改'].map((text) => withLaterWords(first, text))).toEqual([
    { readOnly: false, files: ['a.ts', 'b.ts'] },
    { readOnly: false, files: [] },
    { readOnly: true, files: [] },
  ]);
  expect(withLaterWords(inferIntent('只看不改'), 'Edit a.ts').readOnly).toBe(true);
});
