import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { routes } from '@muster/api';
import { addScriptedProvider, call, latch, muster, openSession, say, until } from '@muster/testkit';
import { skipFileIf } from '../skipping.ts';
import { manyTurns, repository, userTexts, useSharedStack } from '../support.ts';
import { findTmux, Terminal } from './tmux.ts';

const tmux = await findTmux();
skipFileIf(tmux.obstacle);
const stack = useSharedStack();
const closers = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

const envOf = (env) => ({ MUSTER_URL: stack.url, MUSTER_TOKEN: stack.token, ...env });

async function terminalIn(folder, env) {
  const terminal = new Terminal(tmux.program, envOf(env));
  closers.push(() => terminal.close());
  return terminal.open(folder);
}

/** A chat in a new session that follows the script. */
async function chatWith(script, options, env) {
  const s = await openSession(stack, script, options);
  const terminal = await terminalIn(stack.folder(), env);
  await terminal.muster('--session', s.id);
  await terminal.shows(/mode \w+/);
  return { s, terminal };
}

const sessionsIn = async (workspaceId) =>
  (await stack.admin.call(routes.listSessions, { query: { workspaceId } })).items;
const sentTexts = async (s) => (await s.events('turn.queued')).map(({ text }) => text);

test('a task in a folder: no session before the first message, then a plan, a diff, undo and the way back', async () => {
  const folder = repository(stack, {
    'src/price.js': 'export const price = 1;\n',
    '.claude/commands/audit.md': '---\ndescription: Look for leaks\n---\nAudit $ARGUMENTS.',
  });
  const pause = latch();
  const plan = [
    { step: 'Raise the price', status: 'in_progress' },
    { step: 'Check it', status: 'pending' },
  ];
  const { model, requests } = await addScriptedProvider(
    stack,
    [
      call('update_plan', { plan }),
      call('read_file', { path: 'src/price.js' }),
      call('edit_file', { path: 'src/price.js', old_text: 'price = 1', new_text: 'price = 2' }),
      call('bash', { command: 'seq 101 120' }),
      say('## Result\n\nThe price is **two**', pause, ' now.'),
      say('Audited.'),
      say('Still here.'),
    ],
    { modelFields: { contextWindow: 200_000, prices: { input: '100', output: '100' } } },
  );
  const terminal = await terminalIn(folder);
  await terminal.muster();
  await terminal.shows('/help');
  await terminal.enter(`/model ${model}`);
  await terminal.enter('/mode auto');
  await terminal.shows('The mode is auto');
  await terminal.type('Raise it in @pric');
  await terminal.shows('src/price.js');
  await terminal.press('Tab', 'C-j');
  await terminal.paste('one\n\ttwo');
  await terminal.shows(/@src\/price.js\s+one\s+→two/);
  const workspaceHere = async () =>
    (await stack.admin.call(routes.listWorkspaces, { query: { limit: 1000 } })).items.find(
      ({ source }) => source.path === folder,
    );
  expect(await workspaceHere()).toBeUndefined();

  await terminal.press('Enter');
  const streaming = await terminal.shows('The price is two');
  expect(userTexts(requests[0]).join()).toContain('Raise it in @src/price.js \none\n\ttwo');
  expect(streaming).toMatch(/\[>] Raise the price\s+\[ ] Check it/);
  expect(streaming).toMatch(/-price = 1\s+\+price = 2/);
  expect(streaming).toMatch(/more lines \(Ctrl-O\)[\s\d]+120/);
  expect(streaming).not.toMatch(/^\s+105/m);
  expect(await terminal.screen('-e')).toContain('\x1b[32m+price = 2');
  pause.open();
  expect(await terminal.shows('Done ·')).toMatch(/mode auto · \$0\.055 · context \d+%/);
  await terminal.press('C-o');
  await terminal.shows(/^\s+105/m);
  await terminal.enter('/diff');
  await terminal.shows('+export const price = 2;');
  await terminal.enter('/undo');
  await terminal.shows('Undid the changes to src/price.js');
  expect(fs.readFileSync(join(folder, 'src/price.js'), 'utf8')).toContain('price = 1');
  await terminal.enter('/redo');
  await terminal.shows('Redid the changes');
  expect(fs.readFileSync(join(folder, 'src/price.js'), 'utf8')).toContain('price = 2');
  await terminal.type('/aud');
  await terminal.shows('Look for leaks');
  await terminal.press('Tab');
  await terminal.enter('the cart');
  await terminal.shows('Audited.');
  expect(userTexts(requests.at(-1)).join()).toContain('Audit the cart.');

  await terminal.type('half a thought');
  await terminal.press('C-c', 'C-c');
  const [session, another] = await sessionsIn((await workspaceHere()).id);
  expect(another).toBeUndefined();
  expect(await terminal.shows('exit 0')).toContain(`To come back: muster --session ${session.id}`);
  const continued = await muster(['exec', '--continue', 'Are you there?'], { cwd: folder, env: envOf() });
  expect(continued).toMatchObject({ stdout: 'Still here.\n', stderr: expect.stringContaining(session.id) });
  await terminal.muster('--continue');
  await terminal.shows('Still here.');
  await terminal.press('Up');
  await terminal.shows(/─\s+half a thought/);
});

test('keys meant for the editor decide no approval, and one key decides it afterwards', async () => {
  const pause = latch();
  const script = [
    say(pause, { call: 'bash', args: { command: 'touch a # \u202egnp.exe' } }),
    call('bash', { command: 'touch b' }),
    call('ask_user', { question: 'Which colour?', choices: ['red', 'blue'] }),
    say('Finished.'),
  ];
  const { s, terminal } = await chatWith(script, { mode: 'write' });
  await terminal.enter('Go.');
  await terminal.type('and the');
  pause.open();
  expect(await terminal.shows('Ctrl-G to answer')).toContain('touch a # \\u{202e}gnp.exe');
  await terminal.type('n');
  await terminal.shows('and then');
  await terminal.press('C-g', 'y');
  await terminal.shows(/command: touch b[\s\S]+Ctrl-G to answer[\s\S]+and then/);

  await terminal.press('C-u');
  await terminal.shows('Press [y] Yes');
  await terminal.type('yes, always');
  await terminal.shows(/─\s+yes, always/);
  await terminal.press('C-u');
  await terminal.shows('Press [y] Yes');
  await terminal.press('w');
  await terminal.shows('Why not?');
  await terminal.enter('Not that file');
  await terminal.shows('Press a number');
  await terminal.press('2');
  await terminal.shows('Finished.');
  expect(await s.events('approval.decided')).toMatchObject([
    { decision: 'allow' },
    { decision: 'deny', note: 'Not that file' },
    { decision: 'allow', note: 'blue' },
  ]);
  expect(terminal.written()).not.toContain('\u202e');
});

test('typing during a turn queues or steers, Esc stops it, and leaving does not', async () => {
  const [first, second, third] = [latch(), latch(), latch()];
  const replies = [say('One', first), say('Two', second), say('Three', third, ' is whole.')];
  const { s, terminal } = await chatWith((_, number) => replies[number]);
  await terminal.enter('Go.');
  await terminal.shows('● One');
  await terminal.type('Use tabs.');
  await terminal.press('C-s');
  await terminal.shows('steers the turn');
  await terminal.enter('Then this.');
  await terminal.shows('Queued: Then this.');
  first.open();
  await terminal.shows('● Two');
  expect(userTexts(s.requests[1]).join()).toMatch(/Use tabs\.(?!.*Then this)/s);
  await terminal.press('Escape');
  await terminal.shows(/Stopped ·[\s\S]+─\s+Then this\./);
  expect(await s.events('turn.finished')).toMatchObject([{ status: 'cancelled' }, { status: 'cancelled' }]);

  await terminal.press('Enter');
  await terminal.shows('● Three');
  await terminal.press('C-d');
  expect(await terminal.shows('exit 0')).toMatch(/● Three\s+The turn goes on. To come back/);
  await terminal.enter('stty -a');
  await terminal.shows(/ icanon .* echo /s);
  await terminal.muster('--resume', '--workspace', s.workspaceId);
  await terminal.shows(/Sessions[\s\S]+Go\..*running/);
  await terminal.press('Enter');
  await terminal.shows('● Three');
  await terminal.type('not lost');
  await terminal.shows('not lost');
  await terminal.tmux('kill-server');
  const kept = () =>
    fs
      .globSync(join(terminal.folder, '.local/state/muster/history/*.json'))
      .map((path) => fs.readFileSync(path, 'utf8'));
  await until('the draft to be kept', () => kept().join().includes('not lost'));
  third.open();
  const { turnId } = (await s.events('turn.started')).at(-1);
  expect(await s.ended({ id: turnId })).toMatchObject({ status: 'completed', text: 'Three is whole.' });
  second.open();
});

test("a child's approval, the pickers, a pull request, a new session, and exec's picker", async () => {
  const script = ({ messages }) => {
    const [last, all] = [messages.at(-1), JSON.stringify(messages.slice(1))];
    if (last.role === 'tool' && all.includes('"spawn_agent"') && !all.includes('"agent"'))
      return call('agent', { action: 'wait' });
    if (last.role === 'tool' || all.includes('Hello.')) return say(`Reply ${all.match(/Hello\./g)?.length ?? 0}`);
    if (!all.includes('Touch it.')) return call('spawn_agent', { role: 'coder', task: 'Touch it.' });
    return all.includes('"spawn_agent"') ? say('Reported.') : call('bash', { command: 'touch c' });
  };
  const { s, terminal } = await chatWith(script, { mode: 'write' });
  await terminal.enter('Delegate.');
  await terminal.shows(/command: touch c[\s\S]+Press \[y]/);
  await terminal.press('y');
  await terminal.shows('Done ·');
  expect(await s.file('c')).toBe('');
  await terminal.enter('/pr A title');
  await terminal.shows(/Done ·[\s\S]+git/);

  const { model } = await stack.admin.call(routes.getSession, { params: { id: s.id } });
  await terminal.enter('/model');
  await terminal.shows('Type to search');
  await terminal.enter(model);
  await terminal.shows('The model is');
  await terminal.enter('/mode');
  await terminal.shows('Only reads');
  await terminal.press('Enter');
  await terminal.shows('mode read_only');
  await terminal.enter('/new');
  await terminal.enter('Hello.');
  expect(await terminal.shows('Reply 1')).not.toContain('Delegate.');
  expect(await sessionsIn(s.workspaceId)).toMatchObject([{ title: 'Hello.', mode: 'read_only', model }, { id: s.id }]);
  await terminal.press('C-d');
  await terminal.shows('exit 0');

  await terminal.muster('exec', '--resume', '--workspace', s.workspaceId, 'Hello.');
  await terminal.shows('Type to search');
  await terminal.enter('hello');
  await terminal.shows(/Reply 2[\s\S]+exit 0/);
});

test('a message survives a lost answer, a lost connection and a refusal, and is taken once', async () => {
  const link = { isDown: false, losesAnswer: true, refuses: false, keys: [] };
  const proxy = createServer((incoming, outgoing) => {
    const { url, method, headers } = incoming;
    if (link.isDown) return outgoing.destroy();
    const isTurn = method === 'POST' && url.endsWith('/turns');
    if (isTurn && link.refuses) return outgoing.writeHead(429).end();
    if (isTurn) link.keys.push(headers['idempotency-key']);
    const onward = request(stack.url + url, { method, headers, agent: false }, (answer) => {
      if (!isTurn || !link.losesAnswer) return answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
      Object.assign(link, { isDown: true, losesAnswer: false });
      proxy.closeAllConnections();
    });
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
    outgoing.on('close', () => onward.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => proxy.close().closeAllConnections());
  const env = { MUSTER_URL: `http://127.0.0.1:${proxy.address().port}` };
  const { s, terminal } = await chatWith([say('First answer.'), say('Second answer.')], {}, env);
  await terminal.enter('First.');
  await terminal.shows('Cannot reach');
  await terminal.enter('Second.');
  await terminal.shows('Not sent yet: Second.');
  link.isDown = false;
  await terminal.shows(/First answer\.[\s\S]+Second answer\./);
  expect(await sentTexts(s)).toEqual(['First.', 'Second.']);
  expect(link.keys[1]).toBe(link.keys[0]);

  link.refuses = true;
  await terminal.enter('Third.');
  await terminal.shows(/answered 429[\s\S]+─\s+Third\./);
});

test("nobody's control sequence reaches the terminal, NO_COLOR holds, and a narrow terminal wraps", async () => {
  const sequences =
    '\x1b]52;c;ZXZpbA==\x07\x1b]8;;http://example.com/osc\x07x\x1b]8;;\x07\x1b]0;title\x07\x9b31m\x1b[41m\u202e';
  const script = [
    call('bash', { command: String.raw`printf '\033]52;c;ZXZpbA==\007\033[41mout\302\23331m\n'` }),
    call('write_file', { path: 'a\u202e\x9b.txt', content: `in${sequences}` }),
    say(`a${sequences}b &#27;[41m &#x9b;31m [label](http://example.com/real)\n\n${'宽字符🙂'.repeat(20)}末尾`),
  ];
  const { s, terminal } = await chatWith(script, {}, { NO_COLOR: '1' });
  await s.allowingAll(`From elsewhere${sequences}`);
  expect(await terminal.shows('Done ·')).toContain('label (http://example.com/real)');
  await terminal.press('C-o');
  await terminal.paste('pasted\x9b31m');
  await terminal.tmux('resize-window', '-x', '21', '-y', '12');
  await terminal.shows(/^─{21}\s+pasted31m/m);
  expect((await terminal.screen()).replace(/\s/g, '')).toContain(`${'宽字符🙂'.repeat(20)}末尾`);
  await terminal.tmux('resize-window', '-x', '3', '-y', '12');
  await terminal.shows(/^\S{3}\s+\S*\s*$/m);
  await terminal.tmux('resize-window', '-x', '80', '-y', '30');
  await terminal.shows(/^─{80}\s+pasted31m/m);
  for (const part of ['\x1b]52', '\x1b]0;', '\x1b]8;;h', '\x9b', '\u202e'])
    expect(terminal.written()).not.toContain(part);
  expect(
    terminal
      .written()
      .split('\x1b')
      .filter((part) => /^\[(\d+;)*([349]\d|10\d)(;\d+)*m/.test(part)),
  ).toEqual([]);
});

test('it says what to do without a terminal, a server or a sign-in, and a mistyped command is no prompt', async () => {
  expect(await muster([], { env: envOf() })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Usage: muster'),
  });
  const terminal = await terminalIn(stack.folder(), { MUSTER_TOKEN: 'wrong' });
  await terminal.muster();
  expect(await terminal.shows('exit 1')).toContain(`Run \`muster login ${stack.url}\``);
  await terminal.muster('fix', 'it');
  await terminal.shows("unknown command 'fix'");
  const gone = createServer();
  await once(gone.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => gone.close());
  await terminal.muster(
    '--url',
    `http://127.0.0.1:${gone.on('connection', (socket) => socket.destroy()).address().port}`,
  );
  await terminal.shows(/Cannot reach Muster.*npm start/);
});

test('a long session opens with its last turns and its whole cost, and /undo and /earlier reach the first', async () => {
  const { s } = await manyTurns(stack);
  const terminal = await terminalIn(stack.folder());
  await terminal.muster('--session', s.id);
  expect(await terminal.shows('Answer 5.')).toMatch(/mode auto · \$6\.00/);
  await terminal.enter('/undo');
  expect(await terminal.shows('Undid the changes to first.txt')).toMatch(/mode auto · \$6\.00/);
  expect(await terminal.screen()).not.toContain('Question 0.');
  await terminal.enter('/earlier');
  await until('the first turn', async () => (await terminal.screen()).includes('Question 0.'));
});
