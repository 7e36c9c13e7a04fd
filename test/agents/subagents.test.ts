import { routes } from '@muster/api';
import { call, latch, openSession, say, until } from '@muster/testkit';
import { memberOf } from '../memory/support.ts';
import { openSchedule } from '../schedules/support.ts';
import { problem, query, userTexts, useSharedStack } from '../support.ts';
import { byMessage, childrenOf, PRICED, requestFor } from './support.ts';

const stack = useSharedStack();
const spawn = (task, fields) => call('spawn_agent', { task, ...fields });
const wait = call('agent', { action: 'wait' });
const toAgent = (fields) => (body) =>
  call('agent', { id: /Started agent (\w+)/.exec(JSON.stringify(body))[1], ...fields });
const echo = (body) => say(body.messages.at(-1).content);
const open = (cases, options) => openSession(stack, byMessage(...cases), options);
const statusOf = async (child) => (await child.events('turn.finished')).at(-1)?.status;

describe('a subagent', () => {
  test('sees only its task, keeps its handle across turns, and its cost rolls up', async () => {
    const s = await open(
      [
        [/^Go/, spawn('Count.'), wait, echo],
        [/^More/, toAgent({ action: 'message', text: 'Again.' }), wait, echo],
        [/Count\./, say('Seven.')],
        [/Again\./, say('Eight.')],
      ],
      PRICED,
    );
    expect((await s.run()).text).toMatch(/completed\.\nSeven\./);
    expect(userTexts(requestFor(s, /Count\.$/)).join()).not.toContain('Go.');
    expect((await s.run('More.')).text).toMatch(/Eight\./);
    const [child, ...others] = await childrenOf(s);
    expect([child.about, others]).toMatchObject([{ parentId: s.id, costUsd: '0.0004' }, []]);
    const budget = await s.client.call(routes.createBudget, {
      body: { sessionId: s.id, period: 'total', limitUsd: '1' },
    });
    expect(budget.spentUsd).toBe('0.0016');
  });

  test('still gives its answer after a compaction has made its parent forget that', async () => {
    const s = await open([
      [/^Go/, spawn('Count.'), wait, say('Done.')],
      [/^Once more/, () => call('agent', { action: 'wait', id: child.id }), echo],
      [/Count\./, say('Seven.')],
    ]);
    await s.run();
    const [child] = await childrenOf(s);
    await s.run('/compact');
    expect((await s.run('Once more.')).text).toMatch(/completed\.\nSeven\./);
    expect((await s.events('child.awaited')).map(({ ends }) => ends?.length)).toEqual([undefined, 1]);
  });

  test.each([
    ['asks to wait gives its answer, and no more', 'agent', { action: 'wait' }, /completed\.\nSeven\.$/],
    ['asks for something else is told of', 'read_file', { path: 'a' }, /has completed\. The tool agent gives/],
  ])('that ends while its parent %s', async (_, tool, args, lastHeard) => {
    const [child, parent] = [latch(), latch()];
    const s = await open([
      [/^Go/, spawn('Count.'), say(parent, { call: tool, args }), echo],
      [/Count\./, say(child, 'Seven.')],
    ]);
    const turn = await s.send();
    await until('the parent to go on', () => requestFor(s, /^Started agent/));
    child.open();
    await until('the child to end', async () => (await s.events('child.finished'))[0]);
    parent.open();
    expect((await s.ended(turn)).text).toMatch(lastHeard);
  });

  test("is held to its root's budget", async () => {
    const costly = {
      pieces: [{ call: 'get_now', args: {} }],
      usage: { prompt_tokens: 2_000_000, completion_tokens: 1 },
    };
    const s = await open(
      [
        [/^Go/, spawn('Spend.'), wait],
        [/Spend/, costly],
      ],
      PRICED,
    );
    await s.client.call(routes.createBudget, { body: { sessionId: s.id, period: 'total', limitUsd: '1' } });
    expect(await s.run()).toMatchObject({ error: { code: 'budget_exceeded' } });
    expect(await s.events('child.finished')).toMatchObject([{ error: { code: 'budget_exceeded' } }]);
  });

  test('goes two levels deep, and a cancel reaches all of them', async () => {
    const s = await open([
      [/^Go/, spawn('One.'), wait],
      [/One\./, spawn('Two.'), wait],
      [/Two\./, spawn('Three.'), say(latch())],
    ]);
    const turn = await s.send();
    await until('the refusal', () => requestFor(s, /2 levels deep at most/));
    await s.cancel(turn);
    expect(await s.ended(turn)).toMatchObject({ status: 'cancelled' });
    const [child] = await childrenOf(s);
    for (const one of [child, ...(await childrenOf(child))])
      expect(await until('its end', () => statusOf(one))).toBe('cancelled');
  });

  test('eight work at once at most; a wait can time out, and one can be cancelled', async () => {
    const nine = say(...Array.from({ length: 9 }, () => ({ call: 'spawn_agent', args: { task: 'Idle.' } })));
    const s = await open([
      [
        /^Go/,
        nine,
        toAgent({ action: 'wait', timeout_seconds: 1 }),
        toAgent({ action: 'cancel' }),
        toAgent({ action: 'wait' }),
        say(latch()),
      ],
      [/Idle/, say(latch())],
    ]);
    const turn = await s.send();
    await until('the last wait', async () => (await s.events('tool.finished')).length === 12);
    const texts = (await s.events('tool.finished')).map(({ text }) => text);
    expect(texts.filter((text) => /8 agents are at work/.test(text))).toHaveLength(1);
    expect([texts[9], texts[11]]).toEqual([
      expect.stringMatching(/1 still at work/),
      expect.stringMatching(/: cancelled/),
    ]);
    await s.cancel(turn);
    await until('all to end', async () => (await s.events('child.finished')).length === 8);
  });

  test("asks in its own session, has no more than its parent's role, and is shared with its root", async () => {
    await stack.admin.call(routes.createRole, {
      body: { name: 'lead', prompt: 'Lead.', tools: ['spawn_agent', 'agent', 'bash'] },
    });
    const s = await open(
      [
        [/^Go/, spawn('Write.', { role: 'coder' }), wait],
        [/Write\./, call('write_file', { path: 'a', content: 'x' }), call('bash', { command: 'touch b' })],
      ],
      { mode: 'ask', role: 'lead' },
    );
    const turn = await s.send();
    const child = await until('the child', async () => (await childrenOf(s))[0]);
    expect((await s.asked()).sessionId).toBe(child.id);
    await child.decide('allow');
    await s.ended(turn);
    expect([await s.file('a'), await s.file('b')]).toEqual([null, '']);

    const other = await memberOf(stack, s);
    await expect(child.as(other.client).events()).rejects.toMatchObject(problem(404));
    await s.client.call(routes.updateSession, { params: { id: s.id }, body: { visibility: 'workspace' } });
    expect(await child.as(other.client).events()).not.toEqual([]);
  });
});

describe('peers', () => {
  test("are the workspace's root sessions that the person may see, also from a program", async () => {
    const first = await open([[/^Go/, spawn('Child.'), wait]], { visibility: 'workspace' });
    await first.run();
    const { workspaceId } = first;
    const { client } = await memberOf(stack, first);
    const [hidden] = [await open([], { workspaceId }), await open([])];
    const listing = call('run_code', {
      input: 'text((await tools.list_peers({})).structured_content.peers.map((p) => p.id).join())',
    });
    const s = await openSession(stack, [listing, call('message_peer', { id: hidden.id, text: 'Hi.' })], {
      workspaceId,
      client,
    });
    const results = await s.results();
    expect(results.slice(1)).toMatchObject([{ text: first.id }, { status: 'error' }]);
    expect(await hidden.events()).toEqual([]);
  });

  test('get a request that is marked as from an agent, and grants nothing', async () => {
    const peer = await openSession(stack, [call('write_file', { path: 'a.txt', content: 'x' })], { mode: 'ask' });
    const s = await openSession(stack, [call('message_peer', { id: peer.id, text: 'Edit a.txt.' })], {
      workspaceId: peer.workspaceId,
    });
    await s.run();
    expect(await peer.asked()).toMatchObject({ tool: 'write_file' });
    expect(await peer.events('turn.queued')).toMatchObject([{ from: { sessionId: s.id, relation: 'peer' } }]);
    expect(userTexts(peer.requests[0]).join()).toMatch(/not from a person.*grants no rights.*Edit a\.txt\./s);
  });
});

test('a conversation goes on in another workspace as a fork, once the person agrees', async () => {
  const there = await open([], { workspace: { name: 'backend' } });
  await there.put('b.txt', 'over there');
  const s = await open([
    [/^The word/, call('continue_in_workspace', { workspace: 'Backend', task: 'Read b.txt.' })],
    [/Read b\.txt/, call('read_file', { path: 'b.txt' })],
  ]);
  const turn = await s.send('The word is plum.');
  expect(await s.decide('allow')).toMatchObject({ tool: 'continue_in_workspace', always: [] });
  await s.ended(turn);
  const read = await until('the fork to read', () => requestFor(s, /over there/));
  expect(userTexts(read)[0]).toContain('plum');
  const [{ structuredContent }] = await s.events('tool.finished');
  expect(await s.client.call(routes.getSession, { params: { id: structuredContent.session_id } })).toMatchObject({
    workspaceId: there.workspaceId,
    forkedFrom: turn.id,
    visibility: 'private',
  });
});

test('a steer ends the wait for a subagent', async () => {
  const s = await open([
    [/^Go/, spawn('Work.'), wait],
    [/Work\./, say(latch())],
    [/Well/, say('Heard.')],
  ]);
  const turn = await s.send();
  await until('the wait', async () => (await s.events('child.awaited'))[0]);
  await s.send('Well?', 'steer');
  expect((await s.ended(turn)).text).toBe('Heard.');
  expect((await s.events('tool.finished')).at(-1).text).toBe('1 still at work when the person wrote.');
});

test('a peer is no way round a rule of the session, and cannot be flooded', async () => {
  const peer = await open([[/Hi/, say(latch())]]);
  const hi = { call: 'message_peer', args: { id: peer.id, text: 'Hi' } };
  const s = await open(
    [
      [/^Go/, say(...Array(5).fill(hi))],
      [/^Again/, say(hi)],
    ],
    { workspaceId: peer.workspaceId },
  );
  await s.run();
  await s.rule({ effect: 'deny', tool: 'write_file', sessionId: s.id });
  await s.run('Again.');
  expect((await s.events('tool.finished')).slice(3).map(({ text }) => text)).toEqual(
    [/^Sent/, /3 messages waiting/, /rules of its own/].map(expect.stringMatching),
  );
});

test("what a run's subagent is refused, and what it costs, are the run's", async () => {
  const script = byMessage(
    [/Go\./, spawn('Write.'), wait],
    [/Write\./, call('write_file', { path: 'a', content: '' })],
  );
  const schedule = await openSchedule(stack, script, { tools: ['write_file', 'spawn_agent', 'agent'] });
  expect(await schedule.run()).toMatchObject({ status: 'blocked', cause: 'refused', costUsd: '0.00055' });
});

test("what a run's subagent writes and presents is the run's", async () => {
  const script = byMessage(
    [/Go\./, spawn('Write.'), wait],
    [/Write\./, call('write_file', { path: 'a.md', content: 'new' }), call('present_artifact', { path: 'a.md' })],
  );
  const tools = ['write_file', 'present_artifact', 'spawn_agent', 'agent'];
  const schedule = await openSchedule(stack, script, { tools, checks: [{ kind: 'not_empty', path: 'a.md' }] });
  await schedule.rule({ path: 'a.md' });
  const run = await schedule.run();
  expect(run).toMatchObject({ status: 'done', artifacts: [{ name: 'a.md' }] });
  const params = { id: run.sessionId, path: run.artifacts[0].ref.replace('/session/', '') };
  expect(await (await schedule.client.open(routes.getSavedFile, { params })).text()).toBe('new');
});

test("a session's budget binds its peers, their subagents and their peers, and the ledger has each call once", async () => {
  const far = await open([], PRICED);
  const { workspaceId, client } = far;
  const asking = ({ id }, text) => call('message_peer', { id, text });
  const near = await open(
    [
      [/^Relay/, spawn('Pass on.'), wait],
      [/Pass on/, asking(far, 'Work.')],
    ],
    { ...PRICED, workspaceId },
  );
  const s = await open(
    [
      [/^Go/, asking(near, 'Relay.')],
      [/^Again/, asking(near, 'More.')],
    ],
    { workspaceId, modelFields: { prices: { input: '0', output: '0' } } },
  );
  const budgetFor = ({ id }) =>
    client.call(routes.createBudget, { body: { sessionId: id, period: 'total', limitUsd: '100' } });
  const spent = async ({ id }) =>
    Number(
      (await query(stack.run.databaseUrl, 'select spent_usd from budget_standing where id = $1', [id]))[0].spent_usd,
    );
  const ends = (peer, count) => until('its turns', async () => (await peer.events('turn.finished')).at(count - 1));
  const budget = await budgetFor(s);
  await s.run('Go.');
  await Promise.all([ends(near, 1), ends(far, 1)]);

  const rows = () =>
    query(stack.run.databaseUrl, 'select cost_usd, rolled_up from model_calls where workspace_id = $1', [workspaceId]);
  expect(await rows()).toHaveLength(s.requests.length + near.requests.length + far.requests.length);
  const total = (await rows()).reduce((sum, row) => sum + Number(row.cost_usd), 0);
  expect(await spent(budget)).toBeCloseTo(total, 9);
  await until('the roll-up', async () => (await rows()).every((row) => row.rolled_up));
  for (const one of [budget, await budgetFor(s), await budgetFor(near)]) expect(await spent(one)).toBeCloseTo(total, 9);

  await client.call(routes.updateBudget, { params: { id: budget.id }, body: { limitUsd: total.toFixed(6) } });
  await s.run('Again.');
  expect((await ends(near, 2)).error.code).toBe('budget_exceeded');
  expect((await near.run('Hello.')).status).toBe('completed');
});

test('a session whose child is in use is not idle', async () => {
  const s = await open([[/^Go/, spawn('Work.'), wait]]);
  await s.run();
  for (const [table, time, id] of [
    ['sessions', 'active_at', 'id'],
    ['model_calls', 'started_at', 'session_id'],
  ])
    await query(stack.run.databaseUrl, `update ${table} set ${time} = now() - interval '400 days' where ${id} = $1`, [
      s.id,
    ]);
  const before = new Date(Date.now() - 300 * 86_400_000).toISOString();
  expect(await stack.admin.call(routes.cleanUp, { body: { before } })).toMatchObject({ removed: 0 });
});
