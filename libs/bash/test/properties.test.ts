import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { judge } from '@muster/policy';
import * as fc from 'fast-check';
import { actionOf, effectOf, policyOf, rulesOf } from './support.ts';

const RUNS = { numRuns: Number(process.env.RUNS ?? 1000) };
const STRICTNESS = ['allow', 'ask', 'deny'];
const single = (text) => `'${text.replaceAll("'", "'\\''")}'`;

const SPELLINGS = [
  'mark m',
  './bin/mark m',
  '"ma"rk m',
  'm\\ark m',
  "m''ark",
  'ma\\\nrk m',
  'A=1 mark m',
  '>/dev/null mark m',
  "$'mark' m",
  'x=mark; $x m',
  'bin/m?rk',
];
const WRAPPERS = [
  'env',
  'env A=1',
  'command',
  'timeout 5',
  'nice -n 1',
  'nohup',
  'time',
  'exec',
  'xargs',
  'stdbuf -o0',
];
/** Each runs the line that it is given. */
const CONTEXTS = [
  ...[
    'echo a; %',
    '% && echo a',
    'false || %',
    'echo a | %',
    '%\necho a',
    '( % )',
    '{ %; }',
    '! %',
    'echo $( % )',
    'echo "a$( % )"',
    'cat <( % )',
  ].map((form) => (line) => form.replace('%', () => line)),
  ...[
    'x=$( % )',
    'echo ${x:-$( % )}',
    'if true; then %; fi',
    'for i in 1; do %; done',
    'case a in a) %;; esac',
    'f() { %; }; f',
    'cat <<E\n$( % )\nE\ntrue',
    'cat <<< "$( % )"',
    '[ "$( % )" ]',
    'echo >/dev/null$( % )',
  ].map((form) => (line) => form.replace('%', () => line)),
  ...['bash -c', 'env sh -ec', 'eval'].map((shell) => (line) => `${shell} ${single(line)}`),
  (line) => `echo ${single(line)} | bash`,
  (line) => `trap ${single(line)} EXIT`,
  (line) => `find . -maxdepth 0 -exec bash -c ${single(line)} \\;`,
  (line) => `echo \`${line.replace(/[\\`$]/g, '\\$&')}\``,
];

const deniedLine = fc
  .tuple(
    fc.array(fc.constantFrom(...WRAPPERS), { maxLength: 2 }),
    fc.constantFrom(...SPELLINGS),
    fc.array(fc.constantFrom(...CONTEXTS), { maxLength: 4 }),
  )
  .map(([wrappers, spelling, contexts]) =>
    contexts.reduce(
      (line, context) => context(line),
      [...(spelling.includes('=') ? [] : wrappers), spelling].join(' '),
    ),
  );

const mode = fc.constantFrom('read_only', 'ask', 'write', 'auto');
const path = fc.constantFrom('a', 'app/a.ts', 'app/deep/b.ts', 'App/c.md', '.env');
const match = fc.oneof(
  fc.record(
    {
      tier: fc.constantFrom('read', 'write', 'exec'),
      tool: fc.constantFrom('bash', 'edit_file', 's__t'),
      group: fc.constantFrom('s', '*'),
      path: fc.oneof(path, fc.constantFrom('app', '**', '*.ts')),
    },
    { requiredKeys: [] },
  ),
  fc.record({ command: fc.constantFrom('*', 'echo *', 'mark *', 'mark m', 'env *', 'bash *', 'cat *') }),
);
const ruleWith = (...effects) =>
  fc
    .tuple(match, fc.constantFrom(...effects), fc.constantFrom('team', 'manual', 'learned'))
    .map(([fields, effect, source]) => ({ ...fields, effect, source }));
const anyRules = fc.array(ruleWith('allow', 'allow', 'ask', 'deny'), { maxLength: 6 });
const settings = fc.record({ reviewEdits: fc.boolean(), otherApprover: fc.boolean() });
const onFile = (tool, tier, use) =>
  fc
    .tuple(path, fc.boolean())
    .map(([name, named]) => ({ tool, tier, targets: [{ path: name, resolved: name, use, named }] }));
const action = fc.oneof(
  onFile('read_file', 'read', 'read'),
  onFile('edit_file', 'write', 'edit'),
  fc.constant({ tool: 's__t', group: 's', tier: 'exec', targets: [] }),
  fc
    .oneof(
      deniedLine,
      path.map((name) => `echo x > ${name}`),
      fc.constant('echo > $f'),
    )
    .map(actionOf),
);

test('adding a deny never widens a verdict', () => {
  const check = (call, inMode, rules, more, deny) => {
    const [before, after] = [rules, [deny, ...rules]].map((some) =>
      STRICTNESS.indexOf(judge(call, policyOf(inMode, rulesOf(...some), more)).effect),
    );
    expect(after).toBeGreaterThanOrEqual(before);
  };
  return fc.assert(fc.property(action, mode, anyRules, settings, ruleWith('deny'), check), RUNS);
});

test("no mode or allow beats a deny, or loosens the team's ask", () => {
  const check = (call, inMode, rules, more, restriction) => {
    const alone = judge(call, policyOf('auto', rulesOf(restriction)));
    const isLocked = alone.rule === 'rule:0' && (alone.effect === 'deny' || restriction.source === 'team');
    const among = judge(call, policyOf(inMode, rulesOf(...rules, restriction), more));
    expect(STRICTNESS.indexOf(among.effect)).toBeGreaterThanOrEqual(isLocked ? STRICTNESS.indexOf(alone.effect) : 0);
  };
  return fc.assert(fc.property(action, mode, anyRules, settings, ruleWith('deny', 'ask'), check), RUNS);
});

test('a verdict does not depend on the order of the rules', () => {
  const check = (call, inMode, rules) => {
    expect(judge(call, policyOf(inMode, rulesOf(...rules).toReversed()))).toEqual(
      judge(call, policyOf(inMode, rulesOf(...rules))),
    );
  };
  return fc.assert(fc.property(action, mode, anyRules, check), RUNS);
});

test('no generated line that holds a denied command is allowed', () => {
  const check = (line, inMode, allows) => {
    expect(effectOf(line, inMode, rulesOf('allow *', ...allows, 'deny mark *'))).not.toBe('allow');
  };
  return fc.assert(fc.property(deniedLine, mode, fc.array(ruleWith('allow'), { maxLength: 3 }), check), RUNS);
});

// This one searches for faults of the parser, so a new seed is for whoever has time to follow one up.
test('of lines thrown together from the marks of shell syntax, bash runs the denied command in none that is allowed', async () => {
  const folder = fs.mkdtempSync(join(tmpdir(), 'muster-bash-'));
  fs.writeFileSync(join(folder, 'mark'), '#!/bin/sh\necho RAN >&3', { mode: 0o755 });
  const marks = [
    ' ',
    ' ',
    '\n',
    '\t',
    '\r',
    ';',
    '&&',
    '||',
    '&',
    '|',
    '\\',
    '\\\n',
    "'",
    '"',
    '`',
    '#',
    '$',
    '$(',
    ')',
    '(',
    '{ ',
    '}',
    '${x:-',
    '${x#',
    '<(',
    '<<E',
    '<<<',
    '\nE\n',
    "<<'E'",
    'x=',
    '!',
    '[ ',
    ' ]',
    '[[ ',
    ' ]]',
    '2>&1',
    'a',
    'echo ',
    '==',
    '=~',
    "$'",
  ];
  const noise = fc.array(fc.constantFrom(...marks), { maxLength: 4 }).map((pieces) => pieces.join(''));
  const start = fc.constantFrom(
    'echo ',
    'echo ',
    'echo a',
    '',
    '[ a ',
    '[[ a ',
    'x=',
    'export a',
    'cat <<E',
    'echo "${x:-',
  );
  const end = fc.constantFrom('', '', ' ]', ' ]]', '}"', '\nE');
  const line = fc
    .tuple(start, noise, fc.constantFrom('mark', ';mark ', '\nmark\n', '$(mark)', '`mark`'), noise, end)
    .map((pieces) => pieces.join(''));
  let allowed = 0;
  const check = (text) => {
    if (effectOf(text, 'auto', rulesOf('deny mark *')) !== 'allow') return;
    allowed++;
    const { output } = spawnSync('bash', ['-c', text], {
      cwd: folder,
      env: { PATH: `${folder}:/usr/bin:/bin` },
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
      timeout: 10_000,
    });
    expect(String(output[3])).toBe('');
  };
  try {
    await fc.assert(fc.property(line, check), { numRuns: RUNS.numRuns * 5, seed: Number(process.env.SEED ?? 1) });
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
  expect(allowed).toBeGreaterThan(100);
});
