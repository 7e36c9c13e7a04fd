import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { routes } from '@muster/api';
import { addScriptedProvider, CliRun, call, latch, muster, openSession, refuse, say, until } from '@muster/testkit';
import { notOnPath, skipIf } from '../skipping.ts';
import { repository, userTexts, useStack } from '../support.ts';

const stack = useStack({ args: ['--demo'] });

const local = (options = {}) => ({
  cwd: stack.folder(),
  ...options,
  env: { MUSTER_DATA_DIR: stack.dataDir, ...options.env },
});
const cli = (args, options) => muster(args, local(options));
const sessionIn = (stderr) => /^session (\S+)/m.exec(stderr)[1];

test('the demo fixes its failing test with the real tools, and the ledger has the cost', async () => {
  const { code, stdout, stderr } = await cli(['exec', '--workspace', 'demo', '--mode', 'auto', 'Fix the failing test']);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/scripted model.*Both tests pass/s)]);
  expect(stderr).toMatch(
    /fail 1.*→ edit_file src\/split.js.*pass 2.*completed · [\d,]+ tokens in, \d+ out · cost \$0\.\d+\n$/s,
  );
  expect((await cli(['usage'])).stdout).toContain(/cost (\$[\d.]+)/.exec(stderr)[1]);
  expect((await cli(['provider', 'list'])).stdout).toMatch(/demo .*not a real model/);

  const again = await cli(['exec', '--session', sessionIn(stderr), 'Again']);
  expect(again.stdout).toMatch(/already pass/);
});

test('with no terminal, exec says what is waiting, and goes on when that is decided', async () => {
  const run = new CliRun(['exec', '--workspace', 'demo', 'Fix it'], local());
  const [, id] = await until('the request', () =>
    /command: node --test.*muster approval allow (\S+)/s.exec(run.stderr),
  );
  expect((await cli(['approval', 'list'])).stdout).toMatch(new RegExp(`${id} .* bash +node --test`));
  expect((await cli(['approval', 'deny', id, 'Not', 'now'])).stdout).toBe('It is denied.\n');
  expect([await run.exited, run.stdout]).toEqual([0, expect.stringMatching(/denied it. They say: Not now/)]);
  expect(await cli(['approval', 'allow', id])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/already denied/),
  });
});

test("a turn's changes are listed, shown, undone, redone, downloaded and forked", async () => {
  const { stderr } = await cli(['exec', '--workspace', 'demo', '--mode', 'auto', 'Fix it']);
  expect(stderr).toMatch(/1 file changed, \+\d+ -\d+\n {2}modified src\/split.js/);
  const session = sessionIn(stderr);
  const out = async (...args) => (await cli(args)).stdout;
  const [diff, fixed] = [await out('diff', session), await out('session', 'get', session, 'src/split.js')];
  expect(diff).toMatch(/^diff --git a\/src\/split.js.*\n\+/s);
  expect(await out('session', 'patch', session)).toContain(diff.match(/^\+ .*/m)[0]);
  const undone = await cli(['undo', session]);
  expect(undone.stdout).toBe('restored src/split.js\n');
  expect(await out('session', 'patch', session)).toBe('');
  const inForkOf = async (id) => out('session', 'get', (await out('session', 'fork', id)).trim(), 'src/split.js');
  expect(await inForkOf(/muster redo (\S+)/.exec(undone.stderr)[1])).toBe(fixed);
  expect(await inForkOf(session)).toContain('fill(share)');

  await stack.admin.call(routes.putFile, { params: { id: session, path: 'src/split.js' }, body: Buffer.from('mine') });
  expect(await cli(['redo', session])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/changed since.*--confirm/),
  });
  expect(await out('redo', session, 'src/split.js', '--confirm')).toBe('restored src/split.js\n');
});

test('a provider is added, and exec works on the folder that it is run in', async () => {
  const { baseUrl, requests } = stack.model.add([call('bash', { command: 'echo two >> a.txt' }), say('Added.')]);
  const add = [
    'provider',
    'add',
    'mine',
    '--base-url',
    `${baseUrl}/`,
    '--model',
    'org/m',
    '--input-price',
    '$2.50',
    '--output-price',
    '10',
  ];
  const added = await cli([...add, '--api-key', '-'], { input: Buffer.from('\ufeffsk-piped\r\n', 'utf16le') });
  expect(added.stdout).toMatch(/default model is mine\/org\/m/);
  expect((await cli(add)).stderr).toMatch(/muster provider set/);
  expect((await cli(['model', 'add', 'mine/org/m', '--context-window', '9000'])).code).toBe(0);

  const cwd = repository(stack, { 'a.txt': 'one\n' });
  for (const _ of [1, 2]) {
    const { code, stdout, stderr } = await cli(['exec', '--mode', 'auto', 'Add', 'a', 'line'], { cwd });
    expect([code, stdout, stderr]).toEqual([
      0,
      'Added.\n',
      expect.stringContaining('200 tokens in, 20 out · cost $0.0007'),
    ]);
  }
  expect(fs.readFileSync(join(cwd, 'a.txt'), 'utf8')).toBe('one\ntwo\ntwo\n');
  expect([requests[0].headers.authorization, requests[0].body.model, userTexts(requests[0])]).toEqual([
    'Bearer sk-piped',
    'org/m',
    ['Add a line'],
  ]);
  expect((await cli(['workspace', 'list'])).stdout.split(cwd)).toHaveLength(2);
});

test('--json gives one event a line, and a summary last', async () => {
  const { model, requests } = await addScriptedProvider(stack, [say('Hi.')]);
  const { stdout } = await cli(['exec', '--json', '--model', model, '-'], { input: 'From\nstdin' });
  const lines = stdout.trim().split('\n').map(JSON.parse);
  expect(lines[0].type).toBe('turn.queued');
  expect(lines.at(-1)).toMatchObject({
    type: 'summary',
    status: 'completed',
    text: 'Hi.',
    costUsd: null,
    usage: { input: 100 },
  });
  expect(userTexts(requests[0])).toEqual(['From\nstdin']);
});

test('a program is shown by its description, with its calls and what it printed', async () => {
  const input = `// @run_code: {"description": "Add up"}\nreturn (await tools.calculate({ expression: '40 + 2' })).structured_content.result`;
  const { model } = await addScriptedProvider(stack, [call('run_code', { input })]);
  expect((await cli(['exec', '--model', model, 'Go.'])).stderr).toMatch(
    /→ run_code Add up\n {2}→ calculate 40 \+ 2\n\s*42\n/,
  );
});

test('a turn that fails says why, and exits with 1', async () => {
  const { model } = await addScriptedProvider(stack, () => refuse(401, 'no'));
  expect(await cli(['exec', '--model', model, 'Hi'])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/refused the API key/),
  });
});

test('Ctrl-C cancels the turn', async () => {
  const { model, requests } = await addScriptedProvider(stack, [say('Begun', latch())]);
  const run = new CliRun(['exec', '--model', model, 'Hi'], local());
  await until('text', () => run.stdout);
  run.child.kill('SIGINT');
  expect([await run.exited, run.stderr]).toEqual([130, expect.stringMatching(/cancelled · /)]);
  await until('the request to close', () => requests[0].closed);
});

test('a steer reports the cost of the whole turn that it joined', async () => {
  const hold = latch();
  const s = await openSession(stack, [call('find_files', {}), say(hold, 'One.'), say('Two.')]);
  await s.send();
  await until('the second step', () => s.requests.length === 2);
  const run = new CliRun(['exec', '--session', s.id, '--when-busy', 'steer', 'Also'], local());
  await until('the steer', async () => (await s.events('turn.steered')).length);
  hold.open();
  await run.exited;
  expect(run.stderr).toContain('300 tokens in');
});

test('what a model says cannot drive the terminal', async () => {
  const { model } = await addScriptedProvider(stack, [say('a\u001b[2Jb\u0007\u009b1mc')]);
  expect((await cli(['exec', '--model', model, 'Hi'])).stdout).toBe('abc\n');
});

test('a colleague is added, is given a workspace, and works in it with their own token', async () => {
  const token = (await cli(['user', 'add', 'colleague'])).stdout.trim();
  const { model } = await addScriptedProvider(stack, [call('read_file', { path: 'a' }), say('Read.')]);
  const made = await cli(['workspace', 'add', 'shared', '--git', repository(stack, { a: 'x' }), '--model', model]);
  expect(made.stderr).toMatch(/In mode auto.*muster workspace set \S+ --mode auto/s);
  const asColleague = () =>
    muster(['exec', '--workspace', 'shared', 'Hi'], { env: { MUSTER_URL: stack.url, MUSTER_TOKEN: token } });
  expect((await asColleague()).stderr).toMatch(/no workspace shared/);
  await cli(['workspace', 'share', 'shared', 'colleague']);
  const { stdout, stderr } = await asColleague();
  expect(stdout).toBe('Read.\n');
  const { items } = await stack.admin.call(routes.listModelCalls, { query: { sessionId: sessionIn(stderr) } });
  expect(items[0].userId).not.toBe((await stack.admin.call(routes.getMe, {})).id);
});

test.each([
  [['exec', 'Hi', '--data-dir', '/nonexistent'], /No Muster runs from \/nonexistent/],
  [['exec', 'Hi', '--url', 'http://127.0.0.1:1'], /muster login.*MUSTER_TOKEN/],
  [['exec', 'Hi', '--model', 'demo/other'], /has no model other. It has: scripted/],
  [['exec', 'Hi', '--mode', 'wild'], /read_only, ask, write, auto/],
  [['exec', ' '], /prompt is empty/],
  [['serve', 'gateway'], /MUSTER_DATABASE_URL: must be set/],
  [['up', '--scale', 'worker=2'], /agent-worker/],
])('muster %j is refused with the cause', async (args, cause) => {
  const { code, stderr } = await cli(args);
  expect([code, stderr]).toEqual([1, expect.stringMatching(cause)]);
  expect(stderr).not.toMatch(/^\s+at /m);
});

skipIf(notOnPath('script'), test)('in a terminal, exec asks, and a rule is widened before it is saved', async () => {
  const { model } = await addScriptedProvider(
    stack,
    ['touch one', 'touch two', 'mkdir \x1b[8mhidden'].map((command) => call('bash', { command })),
  );
  const options = local();
  const line = `${process.execPath} ${join(import.meta.dirname, '../../bin/muster.js')} exec --model ${model} Go`;
  const terminal = spawn('script', ['-qec', line, '/dev/null'], {
    cwd: options.cwd,
    env: { ...options.env, PATH: process.env.PATH, TERM: 'xterm' },
  });
  let screen = '';
  terminal.stdout.on('data', (bytes) => {
    screen += bytes;
  });
  for (const [shown, typed] of [
    [/"Always" allows `touch one`.*Allow it\?/s, 'e\r'],
    [/the command: .*touch one/s, '\x7f\x7f\x7f*\r'],
    [/mkdir \\u\{1b}\[8mhidden.*Allow it\?/s, 'not that\r'],
  ]) {
    await until(String(shown), () => shown.test(screen));
    terminal.stdin.write(typed);
  }
  expect([await once(terminal, 'exit'), screen]).toEqual([[0, null], expect.stringMatching(/They say: not that/)]);

  const out = async (...args) => (await muster(args, options)).stdout;
  expect(await out('rule', 'list')).toMatch(/manual .* allow +`touch \*`/);
  expect(await out('rule', 'explain', 'touch a && rm -rf b')).toMatch(
    /^ask: rm -rf.*\(remove-tree\)\n.*allow: A rule allows `touch \*`/s,
  );
  expect(await out('rule', 'deny', '--command', 'touch t*', '--dry-run')).toMatch(
    /allow → deny +bash touch two\nIt would change 1 of the 3 calls/,
  );
  expect(await out('audit', '--effect', 'ask', '--limit', '2')).toMatch(
    /ask → deny +denied +bash mkdir.*\n.*ask → allow +ok +bash touch one/,
  );
});

test('--version is that of the package', async () => {
  const { version } = JSON.parse(fs.readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  expect(await cli(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
});

test('a turn that failed names the command that tries it again', async () => {
  const s = await openSession(stack, (_, number) => (number ? say('Second try.') : refuse(401, 'bad key')));
  const failed = await cli(['exec', '--session', s.id, 'Hi']);
  const again = await cli(/muster (retry \S+)/.exec(failed.stderr)[1].split(' '));
  expect([failed.code, again.code, again.stdout.trim()]).toEqual([1, 0, 'Second try.']);
});
