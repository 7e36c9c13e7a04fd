import fs from 'node:fs';
import { join } from 'node:path';
import { routes } from '@muster/api';
import { allPages } from '@muster/client';
import { call, latch, muster, openSession, say, until } from '@muster/testkit';
import { problem, query, repository, useStack } from '../support.ts';

const stack = useStack({ env: { ACME_API_KEY: 'the-value', EMPTY_API_KEY: '' } });

const summary = (s) => s.client.call(routes.getSession, { params: s });
const listed = async ({ client }, query) => (await client.call(routes.listSessions, { query })).items;

test.each([
  ['\ufeff \r\n  Fix\tthe  build\r\nIt fails.', 'Fix the build'],
  ['a\0b \ud800', 'a b \ufffd'],
  ['😀'.repeat(500), `${'😀'.repeat(119)}…`],
])('the title is the first line (%#)', async (text, title) => {
  const s = await openSession(stack, []);
  await s.run(text);
  await s.run('Another message');
  expect((await summary(s)).title).toBe(title);
});

test('the list has the last one worked in first, with what each is doing', async () => {
  const { client } = await stack.addUser('member');
  const held = latch();
  const running = await openSession(stack, [say(held)], { client });
  const waiting = await openSession(stack, [call('ask_user', { question: 'Well?' })], { client });
  const idle = await openSession(stack, [], { client });
  await waiting.send();
  await waiting.asked();
  await running.send();
  const page = (cursor) => client.call(routes.listSessions, { query: { order: 'active', limit: 1, cursor } });
  expect(await allPages(page)).toMatchObject([
    { id: running.id, status: 'running' },
    { id: waiting.id, status: 'waiting' },
    { id: idle.id, status: 'idle' },
  ]);
  held.open();
});

test("a pin is one person's, and a new turn brings a session back from the archive", async () => {
  const [author, colleague] = [await stack.addUser('member'), await stack.addUser('viewer')];
  const s = await openSession(stack, [], { client: author.client, visibility: 'workspace' });
  await author.client.call(routes.putMember, { params: { id: s.workspaceId, userId: colleague.id }, body: {} });
  await colleague.client.call(routes.pinSession, { params: s, body: {} });
  expect([await listed(author, { pinned: true }), await listed(colleague, { pinned: true })]).toMatchObject([
    [],
    [{ id: s.id, right: 'read' }],
  ]);

  await author.client.call(routes.updateSession, { params: s, body: { archived: true, title: 'Mine' } });
  expect(await listed(author, { archived: false })).toEqual([]);
  await s.run();
  expect(await listed(author, { archived: false })).toMatchObject([{ title: 'Mine' }]);
});

describe('search', () => {
  let user;
  beforeAll(async () => {
    user = await stack.addUser('member');
    const answer = say(
      { reasoning: 'pondering' },
      `${'Some words first. '.repeat(9)}The ÉCLAIR is in C:\\temp, "quoted".\n100% 数据库迁移`,
    );
    const s = await openSession(stack, [answer], { client: user.client, title: 'Renamed' });
    await s.run('Where is it?\0 \ud800 (a+b)');
    await (await openSession(stack, [], { client: user.client })).run('Something else');
    await (await openSession(stack, [])).run("Another person's éclair");
  });

  test.each(['renamed', 'éclair', 'WHERE éclair', 'c:\\temp', '"quoted"', '100%', '迁移', '(a+b)'])(
    'finds %s',
    async (q) => {
      expect(await listed(user, { q })).toMatchObject([{ title: 'Renamed' }]);
    },
  );

  test.each(['turnId', 'pondering', 'n100%', 'éclair absent', '.*', '_', "'; --", '[', '\\d', '***='])(
    'does not find %s',
    async (q) => {
      expect(await listed(user, { q })).toEqual([]);
    },
  );

  test('the scheduler indexes a session, and a secret that became known since is neither shown nor found', async () => {
    const s = await openSession(stack, [say('Log in with plum-pudding-42, then wait.')]);
    const turn = await s.run('How?');
    const sql = (text) => query(stack.run.databaseUrl, text, [s.id]);
    await sql("update sessions set active_at = now() - interval '1 hour' where id = $1");
    await until('the index', async () => (await sql('select from indexed_messages where session_id = $1')).length);
    expect(await listed(s, { q: 'pudding' })).toMatchObject([{ id: s.id, match: { turnId: turn.id } }]);
    await s.client.call(routes.putSecret, {
      params: { id: s.workspaceId, secretName: 'PASSWORD' },
      body: { value: 'plum-pudding-42' },
    });
    await until('the masking', async () => !(await listed(s, { q: 'pudding' })).length);
    expect((await listed(s, { q: '"then wait"' }))[0].excerpt).not.toContain('pudding');
  });

  test('shows the words around the match', async () => {
    expect((await listed(user, { q: 'éclair' }))[0].excerpt).toMatch(
      /^….{30}ÉCLAIR is in C:\\temp, "quoted". 100% 数据库迁移$/,
    );
  });
});

test("an export has the conversation, with a tool's output as text", async () => {
  const s = await openSession(stack, [call('read_file', { path: 'a.md' }), say('It is **fine**.')], {
    title: '<b>Title</b>',
  });
  await s.put('a.md', '```\n# Not a heading');
  await s.run('Read it');
  const run = async (...args) => (await muster(['session', ...args, '--data-dir', stack.dataDir])).stdout;
  expect(await run('export', s.id)).toMatch(
    /^# \\<b\\>Title.*\n\n## admin, .*\n\nRead it\n.*\n````\n.*Not a heading\n````\n\nIt is \*\*fine\*\*\.\n/s,
  );
  expect((await run('export', s.id, '--jsonl')).trim().split('\n').map(JSON.parse)).toEqual(await s.events());
  expect(await run('list', '--search', 'fine')).toMatch(/<b>Title.*It is \*\*fine/);
});

describe('deleting a session', () => {
  const isThere = (...path) => fs.existsSync(join(stack.dataDir, ...path));
  const remove = (s) => s.client.call(routes.deleteSession, { params: s });

  test('waits for its turn, and takes its log, processes and files, but not its ledger rows or its forks', async () => {
    const script = [
      call('bash', {
        command: 'mkdir -p a/b; chmod 500 a; while :; do mkdir -p again; sleep 0.05; done',
        run_in_background: true,
      }),
      call('present_artifact', { path: 'f' }),
      call('ask_user', { question: 'Well?' }),
    ];
    const s = await openSession(stack, script, { source: { kind: 'git', url: repository(stack, { f: 'x' }) } });
    const turn = await s.send();
    await s.asked();
    await expect(remove(s)).rejects.toMatchObject(problem(409, /Stop it/));
    await s.decide('deny');
    await s.ended(turn);
    const fork = await s.client.call(routes.forkSession, { params: s, body: {} });
    expect([isThere('copies', s.id), isThere('blobs/sessions', s.id)]).toEqual([true, true]);

    await remove(s);
    await expect(s.events()).rejects.toMatchObject(problem(404));
    await until('its files to go', () =>
      ['copies', 'blobs/sessions', 'blobs/snapshots'].every((folder) => !isThere(folder, s.id)),
    );
    expect(await s.ledger()).toHaveLength(4);
    expect(await (await s.client.open(routes.getFile, { params: { id: fork.id, path: 'f' } })).text()).toBe('x');
  });

  test('leaves the files that it shared', async () => {
    const path = stack.folder();
    const s = await openSession(stack, [call('write_file', { path: 'kept', content: 'x' })], {
      source: { kind: 'folder', path },
    });
    await s.run();
    const hasHistory = () => isThere('blobs/snapshots', s.workspaceId, 'turns', s.id);
    expect(hasHistory()).toBe(true);
    await remove(s);
    await until('its history to go', () => !hasHistory());
    expect(fs.readdirSync(path)).toEqual(['kept']);
  });
});

test('a folder is listed in pages, and never one outside the workspace', async () => {
  const path = stack.folder({ 'b10.txt': 'abc', 'b9.txt': '', 'z/inner': '', '.env': '' });
  fs.symlinkSync('/etc', join(path, 'out'));
  const s = await openSession(stack, [], { source: { kind: 'folder', path } });
  const list = (path) =>
    allPages((cursor) => s.client.call(routes.listFolder, { params: s, query: { path, cursor, limit: 2 } }));
  expect((await list()).map(Object.values)).toEqual([
    ['z', 'folder', null],
    ['.env', 'file', 0],
    ['b9.txt', 'file', 0],
    ['b10.txt', 'file', 3],
    ['out', 'link', null],
  ]);
  for (const outside of ['out', '..', '/etc'])
    await expect(list(outside)).rejects.toMatchObject(problem(400, /outside/));
  await expect(list('b9.txt')).rejects.toMatchObject(problem(404, /not a folder/));
});

test('the inbox has what waits for me, and not all that I can see', async () => {
  const [author, colleague] = [await stack.addUser('member'), await stack.addUser('member')];
  const options = { client: author.client, mode: 'ask', visibility: 'workspace' };
  const script = [call('bash', { command: 'touch a' })];
  const own = await openSession(stack, script, options);
  const second = await openSession(stack, script, {
    ...options,
    visibility: 'private',
    workspace: { otherApprover: true },
  });
  for (const s of [own, second]) {
    await author.client.call(routes.putMember, { params: { id: s.workspaceId, userId: colleague.id }, body: {} });
    await s.send();
    await s.asked();
  }
  const inbox = async ({ client }) =>
    (await client.call(routes.listApprovals, { query: { status: 'pending', forMe: true } })).items.map(
      ({ sessionId }) => sessionId,
    );
  expect([await inbox(author), await inbox(colleague)]).toEqual([[own.id], [second.id]]);
});

test("an admin is offered the names of the server's keys", async () => {
  const offers = await stack.admin.call(routes.getProviderOffers, {});
  expect(offers).toMatchObject({
    keyVariables: ['ACME_API_KEY'],
    vendors: expect.arrayContaining([expect.objectContaining({ id: 'anthropic' })]),
  });
});
