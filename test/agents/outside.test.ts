import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { routes } from '@muster/api';
import { liveText, until } from '@muster/testkit';
import { expectNotStored, git, problem, repository, useStack } from '../support.ts';
import { addAgent, agentFolder, openOutside, SCRIPTED, signIn, todo } from './outside-support.ts';
import { send } from './support.ts';

const stack = useStack({ env: { MUSTER_MCP_DIR: agentFolder(), MUSTER_AGENT_IDLE_SECONDS: '3' } });
const open = async (fields, options) => openOutside(stack, await addAgent(stack, fields), options);
const said = async (s, { id }) =>
  (await s.events('model.finished')).flatMap(({ turnId, text }) => (turnId === id ? text : [])).join('');
const saying = async (s, ...actions) => said(s, await s.run(todo(...actions)));
const calls = async (s) =>
  (await s.events('tool.finished')).map(({ name, execution, status }) => [name, execution, status]);
const isRunning = (word) => spawnSync('sh', ['-c', 'cat /proc/[0-9]*/cmdline']).stdout.includes(word);
const hasSaid = ({ seen }, text) => until(text, () => seen.some((event) => event.text === text));

describe('an outside agent', () => {
  test('has the values of secret files masked in what it says', async () => {
    const s = await open();
    await s.put('api/.env', 'TOKEN=read-by-itself');
    expect(await saying(s, { say: 'It is read-by-itself.' })).toMatch(/^It is \[secret:\w+]\.$/);
  });

  test('has its text, reasoning and calls mirrored, each call marked, and its usage billed under its name', async () => {
    const s = await open({ name: 'mirror' });
    const script = todo(
      { think: 'Hm.', say: 'First.' },
      { write: ['/workspace/a.txt', 'hosted'] },
      { read: '/workspace/a.txt', run: ['sh', '-c', 'cat a.txt; exit 4'] },
      { itself: '/workspace/b.txt', say: 'Last.' },
    );
    const turn = await s.run(script);
    expect(turn).toMatchObject({ error: null, status: 'completed', text: 'Last.', changes: { fileCount: 2 } });
    expect(await said(s, turn)).toBe('First.6;4 hosted;Last.');
    expect((await s.events('model.finished'))[0].reasoning).toBe('Hm.');
    expect(await calls(s)).toEqual([
      ['write_file', 'host', 'ok'],
      ['read_file', 'host', 'ok'],
      ['bash', 'host', 'error'],
      ['reported_call', 'external', 'ok'],
    ]);
    await s.run(todo({ say: 'Again.' }));
    const row = { provider: 'outside:mirror', costUsd: '0.25', usage: { input: 10, output: 2 } };
    expect(await s.ledger()).toMatchObject([row, row]);
  });

  test('that writes through the host has a read-only workspace, and the gate judges what it asks', async () => {
    const s = await open({ writesThroughHost: true }, { mode: 'write' });
    await s.put('.env', 'KEY=1');
    await s.rule({ effect: 'deny', path: 'locked/**' });
    const turn = await s.send(
      todo(
        { itself: '/workspace/own.txt', write: ['/workspace/locked/a', 'x'] },
        { read: '/etc/passwd' },
        { permit: { kind: 'edit', locations: [{ path: '/workspace/locked/a' }] } },
        { permit: { kind: 'execute', rawInput: { command: 'make' } } },
        { run: ['touch', 'ran'] },
      ),
    );
    expect(await s.decide('allow')).toMatchObject({ tool: 'outside_permission' });
    await s.decide('deny', 'Not that.');
    await s.ended(turn);
    expect((await calls(s)).map(([, , status]) => status)).toEqual([
      'error',
      'denied',
      'denied',
      'denied',
      'ok',
      'denied',
    ]);
    expect(await said(s, turn)).toMatch(/reject_once;allow_once;126 .*Not that/s);
    expect(await Promise.all(['own.txt', 'locked/a', 'ran'].map((path) => s.file(path)))).toEqual([null, null, null]);
  });

  test('keeps its last words as the answer, though a call is still under way', async () => {
    const s = await open();
    expect(await s.run(todo({ begin: 'server', say: 'It runs.' }))).toMatchObject({ text: 'It runs.' });
    expect(await calls(s)).toEqual([['reported_call', 'external', 'cancelled']]);
  });

  test('cannot write by itself in a read-only session', async () => {
    const s = await open({}, { mode: 'read_only' });
    await s.run(todo({ itself: '/workspace/a' }));
    expect(await s.file('a')).toBeNull();
  });

  test.each([
    ['takes its session up again', {}, /^\["[^<]*$/],
    ['is told the conversation', { FORGETS: '1' }, /earlier_conversation.*Plums/s],
  ])('is reused, stops when idle, and then %s', async (_, env, heard) => {
    const mark = randomUUID();
    const s = await open({ env, args: [...SCRIPTED.args, mark] });
    const born = await saying(s, { born: 1, say: 'Plums' });
    expect([await saying(s, { born: 1, say: 'Plums' }), isRunning(mark)]).toEqual([born, true]);
    await until('it to stop', () => !isRunning(mark));
    expect(await saying(s, { born: 1, say: 'Plums' })).not.toBe(born);
    expect(await saying(s, { heard: 1 })).toMatch(heard);
  });

  test('is cancelled, and goes on', async () => {
    const s = await open();
    const watching = s.watch();
    const turn = await s.send(todo({ say: 'Busy.' }, { hang: 1 }));
    await hasSaid(watching, 'Busy.');
    watching.stop();
    expect(liveText(watching.seen)).toBe('Busy.');
    await s.cancel(turn);
    expect(await s.ended(turn)).toMatchObject({ status: 'cancelled' });
    expect(await s.run(todo({ say: 'Back.' }))).toMatchObject({ status: 'completed', text: 'Back.' });
  });

  test('is stopped by a stricter mode, which its sandbox cannot follow', async () => {
    const s = await open();
    const turn = await s.send(todo({ hang: 1 }));
    await until('the prompt', async () => (await s.events('model.started')).length);
    await s.client.call(routes.updateSession, { params: s, body: { mode: 'read_only' } });
    expect(await s.ended(turn)).toMatchObject({ status: 'cancelled' });
  });

  test('that dies, or is no agent, fails the turn with the cause', async () => {
    expect((await (await open()).run(todo({ die: 1 }))).error).toMatchObject({
      detail: expect.stringMatching(/code 3/),
    });
    expect((await (await open({ command: 'nowhere' })).run()).error.detail).toMatch(/code 127.*MUSTER_MCP_DIR/);
  });

  test('is refused where it would get round a limit, and is registered by admins', async () => {
    const agent = await addAgent(stack, { env: { KEY: 'an-agents-own-key' } });
    for (const options of [{ visibility: 'workspace' }, { role: 'reviewer' }, { workspace: { tools: ['grep'] } }])
      await expect(openOutside(stack, agent, options)).rejects.toMatchObject({
        problem: { detail: expect.stringMatching(/outside agent/) },
      });
    await expect(openOutside(stack, 'nobody')).rejects.toMatchObject(problem(400, /no outside agent nobody/));
    await expect(send(await openOutside(stack, agent), { text: '/plan x' })).rejects.toMatchObject(problem(400));
    const { client } = await stack.addUser('member');
    await expect(client.call(routes.createAgent, { body: { name: 'x', command: 'x' } })).rejects.toMatchObject(
      problem(403),
    );
    await expectNotStored(stack, 'an-agents-own-key');
  });
});

describe("an outside agent's model", () => {
  const LARGE = 'vendor/large[1m]';
  const choose = (s, model) => s.client.call(routes.updateSession, { params: { id: s.id }, body: { model } });

  test.each(['option', 'list'])(
    'is listed, chosen, billed and reset when the agent offers an ACP %s',
    async (MODELS) => {
      const agentName = await addAgent(stack, { env: { MODELS } });
      expect(await stack.admin.call(routes.listAgentModels, { params: { agentName } })).toMatchObject({
        models: [{ id: 'small' }, { id: LARGE }],
        default: 'small',
      });
      const s = await openOutside(stack, agentName, { model: LARGE });
      expect(await saying(s, { model: 1 })).toBe(`${LARGE};`);
      expect(await s.ledger()).toMatchObject([{ provider: `outside:${agentName}`, model: LARGE }]);
      expect(await s.client.call(routes.forkSession, { params: { id: s.id }, body: {} })).toMatchObject({
        model: null,
      });

      // A change of its settings starts the agent anew, and it takes the session up with the chosen model.
      await stack.admin.call(routes.updateAgent, { params: { agentName }, body: { env: { MODELS, OTHER: '1' } } });
      await choose(s, null);
      expect(await saying(s, { model: 1 })).toBe('small;');
    },
  );

  test('that is unknown fails the turn with the known ones, and nothing is sent', async () => {
    const s = await open({ env: { MODELS: 'option' } }, { model: 'huge' });
    expect((await s.run('Plums')).error.detail).toContain(`no model huge. Its models are: small, ${LARGE}.`);
    await choose(s, 'small');
    expect(await saying(s, { heard: 1 })).not.toContain('Plums');
    expect((await (await open({}, { model: 'huge' })).run()).error.detail).toMatch(/no choice of model/);
  });
});

describe('a preset', () => {
  const add = (body) => stack.admin.call(routes.createAgent, { body });

  test('fills in an agent, and says how to install its program', async () => {
    expect(await add({ preset: 'gemini' })).toMatchObject({
      name: 'gemini',
      command: 'gemini',
      args: ['--acp'],
      allowedHosts: ['generativelanguage.googleapis.com'],
    });
    const { name } = await add({ preset: 'codex', name: 'missing', allowedHosts: [] });
    const install = /Codex is not installed.*npm install --prefix "\$MUSTER_MCP_DIR" @agentclientprotocol\/codex-acp@/;
    expect((await (await openOutside(stack, name)).run()).error.detail).toMatch(install);
    await expect(stack.admin.call(routes.listAgentModels, { params: { agentName: name } })).rejects.toMatchObject(
      problem(409, install),
    );
    await expect(add({ name: 'bare' })).rejects.toMatchObject(problem(400, /command.*claude, codex, gemini/));
    await expect(add({ preset: 'other' })).rejects.toMatchObject(problem(400, /preset/));
  });

  test('gives the agent its settings and its key from the first prompt on, and the key stays out of the log', async () => {
    const env = { OPENAI_API_KEY: 'a-made-up-key', NO_BROWSER: 'mine' };
    const s = await open({ preset: 'codex', env, allowedHosts: [] });
    const first = await saying(
      s,
      { sh: 'test $OPENAI_API_KEY = a-made-up-"key" && tail -1 ~/.codex/config.toml' },
      { variable: 'OPENAI_API_KEY' },
      { variable: 'NO_BROWSER' },
    );
    expect(first).toMatch(/"ephemeral";\[secret:\w+];mine;$/);
  });
});

describe("an outside agent's sign-in", () => {
  test("is its own, and is kept in each person's home folder", async () => {
    const agentName = await addAgent(stack, { env: { NEEDS_SIGN_IN: '1' } });
    const { client } = await stack.addUser('member');
    const [mine, theirs] = [await openOutside(stack, agentName), await openOutside(stack, agentName, { client })];
    const { methods } = await client.call(routes.listSignInMethods, { params: { agentName } });
    expect(methods.map(({ id }) => id)).toEqual(['device', 'code']);

    expect(await signIn(stack.admin, agentName, 'device')).toMatchObject({
      status: 'signed_in',
      printed: expect.stringMatching(/^(?=.*1234).*example\.com\/device/s),
    });
    expect((await mine.run()).status).toBe('completed');
    expect((await theirs.run()).error.detail).toMatch(/muster agent login/);
    expect((await signIn(client, agentName, 'code', 'pear\r')).status).toBe('failed');
    expect((await signIn(client, agentName, 'code', 'plum\r')).status).toBe('signed_in');
    expect((await theirs.run()).status).toBe('completed');

    await client.call(routes.signOutOfAgent, { params: { agentName } });
    expect([(await theirs.run()).status, (await mine.run()).status]).toEqual(['failed', 'completed']);
  });
});

describe('a prompt', () => {
  async function interrupted(service) {
    const s = await open();
    const watching = s.watch();
    const turn = await s.send(
      todo({ run: ['echo x >> count'] }, { say: 'Busy.' }, { until: '/workspace/go' }, { say: 'Through.' }),
    );
    await hasSaid(watching, 'Busy.');
    watching.stop();
    stack.signal(service, 'SIGKILL');
    return { s, turn };
  }

  test('outlives its worker, and is sent once', async () => {
    const { s, turn } = await interrupted('agent-worker');
    await s.put('go', '');
    expect(await s.ended(turn)).toMatchObject({ status: 'completed', text: expect.stringMatching(/Busy\.Through\.$/) });
    expect([await s.file('count'), (await s.ledger()).length]).toEqual(['x\n', 1]);
  });

  test('that is lost with its runner has no command run for it any more', async () => {
    const s = await open({}, { mode: 'ask' });
    const turn = await s.send(todo({ run: ['touch', 'late'] }));
    await s.asked();
    await stack.restart('tool-runner');
    await s.decide('allow');
    await s.ended(turn);
    expect(await s.events('tool.finished')).toMatchObject([{ text: expect.stringMatching(/no longer waiting/) }]);
    expect(await s.file('late')).toBeNull();
  });

  test('that is lost with its runner is never sent again', async () => {
    const { s, turn } = await interrupted('tool-runner');
    expect((await s.ended(turn)).error.detail).toMatch(/not sent again/);
    await stack.ready();
    expect(await saying(s, { heard: 1 })).not.toMatch(/count/);
    expect(await s.file('count')).toBe('x\n');
    expect((await s.ledger()).map(({ costUsd }) => costUsd).sort()).toEqual(['0.25', null]);
  });
});

describe('what it writes by itself', () => {
  const edit = (...paths) => ({
    permit: { kind: 'edit', locations: paths.map((path) => ({ path: `/workspace/${path}` })) },
  });
  const existing = async (s, ...paths) => {
    const texts = await Promise.all(paths.map((path) => s.file(path)));
    return paths.filter((_, at) => texts[at] !== null);
  };
  const discarded = async (s) =>
    (await s.events('tool.finished'))
      .flatMap(({ status, text }) => (status === 'denied' && text.match(/(?<=^- )[^:]+/gm)) || [])
      .sort();

  test.each([
    [{ mode: 'ask' }, []],
    [{ workspace: { reviewEdits: true } }, []],
    [{ mode: 'write' }, ['a', 'd/b']],
    [{ mode: 'auto' }, ['a', 'd/b']],
  ])('unasked lands with %j only where the gate would not ask', async (options, landed) => {
    const s = await open({}, options);
    await s.rule({ effect: 'deny', path: '*.db' });
    const paths = ['AGENTS.md', 'a', 'd/b', 'd/new.db'];
    await s.run(todo({ sh: `mkdir d; touch ${paths.join(' ')}` }));
    expect(await existing(s, ...paths)).toEqual(landed);
    expect(await discarded(s)).toEqual(paths.filter((path) => !landed.includes(path)));
    const [seen, heard] = (await saying(s, { sh: 'echo $(find * -type f | sort).', heard: 1 })).split(/;(.*)/s);
    expect([seen, heard]).toEqual([`${landed.join(' ')}.`, expect.stringContaining('were discarded')]);
  });

  test.each(['empty', 'folder'])('through a terminal makes no denied path in a %s workspace', async (kind) => {
    const source = kind === 'folder' ? { kind, path: repository(stack, { old: '' }) } : { kind };
    const s = await open({}, { workspace: { source } });
    await s.rule({ effect: 'deny', path: 'denied.txt' });
    await s.rule({ effect: 'deny', tool: 'write_file', path: '*.db' });
    const write = (...names) => ['node', '-e', `for (const name of ${names}) fs.writeFileSync(name.join('.'), '')`];
    const told = await saying(
      s,
      { run: write('[["denied", "txt"], ["a", "db"], ["a", "txt"]]') },
      { run: write('[["b", "txt"]]') },
    );
    expect(await existing(s, 'denied.txt', 'a.db', 'a.txt', 'b.txt')).toEqual(['a.txt', 'b.txt']);
    expect(told).toMatch(/^1 .*discarded.*- (a\.db|denied\.txt): .*;0 ;$/s);
  });

  test('lands once it is approved, whoever writes it, and nothing else does', async () => {
    const s = await open({}, { mode: 'ask' });
    for (const path of ['kept', 'old']) await s.put(path, 'old');
    const { asked, turn } = await s.allowingAll(
      todo(
        {
          ...edit('new/AGENTS.md'),
          sh: 'mkdir new; echo 1 > tmp; mv tmp new/AGENTS.md; touch beside; rm kept',
          finish: 'p',
        },
        { read: '/workspace/old', sh: 'echo 2 > new/AGENTS.md' },
        { ...edit('old'), write: ['/workspace/old', 'hosted'], sh: 'cat old new/AGENTS.md kept', finish: 'p' },
        { permit: { kind: 'execute', rawInput: { command: 'make' } }, sh: 'touch made CLAUDE.md', finish: 'p' },
        {
          permit: { kind: 'execute', rawInput: { command: 'touch ran' } },
          run: ['touch ran'],
          sh: 'ls ran; touch late',
        },
      ),
    );
    expect(asked.map(({ tool }) => tool)).toEqual(Array(4).fill('outside_permission'));
    expect(await said(s, turn)).toMatch(/hosted1\nold;.*;ran;$/s);
    expect([await s.file('new/AGENTS.md'), await s.file('old')]).toEqual(['1\n', 'hosted']);
    expect(await existing(s, 'kept', 'beside', 'made', 'CLAUDE.md', 'ran', 'late')).toEqual(['kept', 'made', 'ran']);
  });

  test('does not land once a person has denied it', async () => {
    const s = await open({}, { mode: 'ask' });
    const turn = await s.send(todo({ ...edit('a'), sh: 'touch a' }));
    await s.decide('deny');
    await s.ended(turn);
    expect(await s.file('a')).toBeNull();
  });

  const inFolder = async (files, options) => {
    const path = repository(stack, files);
    const s = await open({}, { workspace: { source: { kind: 'folder', path } }, ...options });
    return { s, path, onDisk: (name) => fs.readFileSync(join(path, name), 'utf8') };
  };

  test("replaces and removes nothing that a person changed meanwhile, and the agent's version is kept", async () => {
    const { s, path, onDisk } = await inFolder({ todo: 'one\n', edited: '1', 'd/old': '1' });
    const live = s.watch();
    const turn = await s.send(
      todo(
        { sh: 'echo agent >> todo', say: 'Begun.', until: '/workspace/go' },
        { sh: 'sed -i s/one/two/ todo; echo 1 > free' },
      ),
    );
    await hasSaid(live, 'Begun.');
    fs.appendFileSync(join(path, 'todo'), 'person\n');
    fs.writeFileSync(join(path, 'go'), '');
    await s.ended(turn);
    expect([onDisk('todo'), onDisk('free')]).toEqual(['one\nperson\n', '1\n']);
    const [kept] = (await s.events('tool.finished'))[0].text.match(/\/session\/\S+/);
    expect(await saying(s, { sh: `cat ${kept} todo` })).toBe('two\nagent\none\nperson;');
    const params = { id: s.id, path: kept.slice('/session/'.length) };
    expect(await (await stack.admin.open(routes.getSavedFile, { params })).text()).toBe('two\nagent\n');

    const next = await s.send(
      todo({ say: 'Again.', until: '/workspace/d/theirs' }, { sh: 'rm -r d edited; mkdir d; touch d/new' }),
    );
    await hasSaid(live, 'Again.');
    live.stop();
    for (const name of ['edited', 'd/theirs']) fs.writeFileSync(join(path, name), 'person');
    await s.ended(next);
    expect([onDisk('edited'), fs.readdirSync(join(path, 'd'))]).toEqual(['person', ['new', 'theirs']]);
  });

  test("leaves a person's later edit in a folder that the agent made again", async () => {
    const { s, path, onDisk } = await inFolder({ 'd/x': 'old' });
    await s.run(todo({ sh: 'rm -r d; mkdir d; echo agent > d/x' }));
    fs.writeFileSync(join(path, 'd/x'), 'person');
    await s.run(todo({ say: 'Idle.' }));
    expect([await saying(s, { sh: 'cat d/x' }), onDisk('d/x')]).toEqual(['person;', 'person']);
  });

  test('removes nothing that was moved to a refused name', async () => {
    const { s } = await inFolder({ notes: '1', 'svc/app': '2', 'svc/.env': 'A=3' }, { mode: 'write' });
    await s.run(todo({ sh: 'mv notes AGENTS.md; echo more >> AGENTS.md; mv svc api' }));
    const all = ['notes', 'svc/app', 'svc/.env', 'AGENTS.md', 'api/.env'];
    expect(await existing(s, ...all)).toEqual(all.slice(0, 3));
    expect(await discarded(s)).toEqual(expect.arrayContaining(all));
    expect(await saying(s, { sh: 'cat notes svc/app' })).toBe('12;');
  });

  test('brings no refused file into a commit or the index', async () => {
    const { s, path } = await inFolder({ a: '1' });
    await s.rule({ effect: 'deny', tier: 'write', path: '**/*.yml' });
    const head = git(path, 'rev-parse', 'HEAD');
    const add = 'echo 2 > a; echo 1 > new.yml; git add -A';
    await s.run(todo({ sh: `${add}; git -c user.name=a -c user.email=a@example.com commit -qm Own` }));
    expect([git(path, 'rev-parse', 'HEAD'), git(path, 'status', '--short')]).toEqual([head, '']);
    expect(await discarded(s)).toEqual(['.git', 'a', 'new.yml']);
    await s.run(todo({ sh: add }));
    expect([git(path, 'diff', '--cached'), await s.file('a')]).toEqual(['', '2\n']);
  });

  test("renames and swaps folders, and changes a folder's mode", async () => {
    const { s, path, onDisk } = await inFolder({ 'a/x': 'a', 'b/x': 'b', 'c/deep/y': 'c', 'bin/z': 'z' });
    // Only root's overlays rename folders, and `mv` copies for anyone else.
    const move = process.getuid() === 0 ? 'git mv' : 'mv';
    await s.run(todo({ sh: `${move} c e && mv a t && mv b a && mv t b && chmod 700 bin` }));
    expect(['a/x', 'b/x', 'e/deep/y'].map(onDisk)).toEqual(['b', 'a', 'c']);
    expect([fs.existsSync(join(path, 'c')), fs.statSync(join(path, 'bin')).mode & 0o777]).toEqual([false, 0o700]);
    await s.run(todo({ sh: 'mkdir c; touch c/other' }));
    expect(await saying(s, { sh: 'echo $(find a b c e -type f | sort)' })).toBe('a/x b/x c/other e/deep/y;');
    expect(await discarded(s)).toEqual([]);
  });

  test.each(['folder', 'git'])('is whole in a %s workspace: removals, links, modes and commits', async (kind) => {
    const path = repository(stack, { 'd/old': '1', 'e/x': '2', f: '3' });
    const workspace =
      kind === 'git' ? { source: { kind, url: path }, setup: 'touch installed' } : { source: { kind, path } };
    const s = await open({}, { workspace });
    const work = 'rm -r d f; mkdir d t; echo 4 > d/new; mv e g; ln -s g link; chmod +x g/x; touch t/gone';
    const commit = 'rm -r t; git add -A . ; git -c user.name=a -c user.email=a@example.com commit -qm Own';
    const look = {
      run: ['git status --short; git log -1 --format=%s; git ls-files -s d e f g link t | cut -c1-6,50-; ls d'],
    };
    const turn = await s.run(todo({ sh: work, finish: 'p' }, { sh: commit }, look));
    expect(turn.error).toBeNull();
    expect(await said(s, turn)).toBe('0 Own\n100644\td/new\n100755\tg/x\n120000\tlink\nnew;');
    if (kind === 'folder') expect(git(path, 'status', '--short')).toBe('');
    await s.put('d/new', 'theirs ');
    await s.put('d/more', 'too');
    expect(await saying(s, { sh: 'cat d/new d/more' })).toBe('theirs too;');
  });
});
