import { routes } from '@muster/api';
import { addScriptedProvider, call, latch, muster, say, TestSession, until } from '@muster/testkit';
import { query, userTexts, useStack } from '../support.ts';

// Two workers with two places each, and one place for a command.
const PLACES = 4;
const stack = useStack({
  args: ['--scale', 'agent-worker=2'],
  env: { MUSTER_WORKER_SESSIONS: '2', MUSTER_RUNNER_COMMANDS: '1' },
});

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));
const sql = (text, values) => query(stack.run.databaseUrl, text, values);
const limit = (body) => stack.admin.call(routes.updateSettings, { body });

const people = [];
afterEach(() => Promise.all(people.splice(0).map(({ id }) => stack.admin.call(routes.removeUser, { params: { id } }))));

async function member({ model }, mode = 'auto') {
  const user = await stack.addUser('member');
  people.push(user);
  const { client } = user;
  const { id: workspaceId } = await client.call(routes.createWorkspace, { body: { name: 'w' } });
  const open = async () => {
    const { id } = await client.call(routes.createSession, { body: { workspaceId, model, mode } });
    return new TestSession(client, id, workspaceId, []);
  };
  return { ...user, open };
}

/** It holds every answer until `release`, and lists whose requests came, by their last message. */
async function heldProvider(provider, answer = () => 'Done.') {
  const held = latch();
  const { model, requests } = await addScriptedProvider(stack, (body) => say(held, answer(body)), { provider });
  return { model, requests, release: held.open, order: () => requests.map((request) => userTexts(request).at(-1)) };
}

test('full workers take up a turn that comes behind 500 of another member, in as many sessions', async () => {
  const provider = await heldProvider();
  const [busy, quiet] = [await member(provider), await member(provider)];
  await times(10, async () => {
    for (let sent = 0; sent < 50; sent++) await (await busy.open()).send('busy');
  });
  await until('the workers to be full', () => provider.requests.length >= PLACES);
  const session = await quiet.open();
  const turn = await session.send('quiet');
  provider.release();
  await session.ended(turn);
  expect(provider.order().indexOf('quiet')).toBeLessThan(25);
});

test('sessions that never run out of work give way, also when each has a user of its own', async () => {
  // No answer is the last until the quiet turn has been seen, so only giving way lets it in.
  let isSeen = false;
  const { model, requests } = await addScriptedProvider(stack, (body) => {
    isSeen ||= userTexts({ body }).at(-1) === 'quiet';
    const paced = { opened: new Promise((resolve) => setTimeout(resolve, 100)) };
    return isSeen ? say('Done.') : say(paced, { call: 'calculate', args: { expression: `${body.messages.length}` } });
  });
  const busy = await times(PLACES, async () => {
    const session = await (await member({ model })).open();
    await session.client.call(routes.updateSession, { params: { id: session.id }, body: { maxSteps: 500 } });
    return { session, turn: await session.send(session.id) };
  });
  await until('all to run', () => new Set(requests.map((request) => userTexts(request)[0])).size === PLACES);
  expect(await (await (await member({ model })).open()).run('quiet')).toMatchObject({ status: 'completed' });
  for (const { session, turn } of busy)
    expect(await session.ended(turn)).toMatchObject({ status: 'completed', stopReason: null });
});

test("a provider's one slot goes to each person in turn, across workers", async () => {
  const provider = await heldProvider({ maxConcurrency: 1 });
  const [busy, quiet] = [await member(provider), await member(provider)];
  await times(PLACES - 1, async () => {
    const session = await busy.open();
    await times(10, () => session.send('busy'));
  });
  await until('the slot to be taken', () => provider.requests.length);
  const session = await quiet.open();
  const turn = await session.send('quiet');
  const inLine = 'select from provider_line where user_id = any($1)';
  await until('both to be in line', async () => (await sql(inLine, [[busy.id, quiet.id]])).length === 2);
  provider.release();
  await session.ended(turn);
  // The call that was held, and one whose place was before it.
  expect(provider.order().indexOf('quiet')).toBeLessThanOrEqual(2);
});

test("a runner's one slot goes to each person in turn", async () => {
  const { model } = await addScriptedProvider(stack, (body) => {
    const command = `until [ -e go ]; do sleep 0.05; done; echo ${userTexts({ body }).at(-1)} >> order`;
    return body.messages.at(-1).role === 'tool' ? say('Done.') : call('bash', { command });
  });
  const [busy, quiet] = [await member({ model }), await member({ model })];
  const sessions = await times(PLACES - 1, () => busy.open());
  const { workspaceId } = sessions[0];
  await busy.client.call(routes.putMember, { params: { id: workspaceId, userId: quiet.id }, body: { role: 'member' } });
  const { id } = await quiet.client.call(routes.createSession, { body: { workspaceId, model, mode: 'auto' } });
  const turns = [];
  for (const session of [...sessions, new TestSession(quiet.client, id, workspaceId, [])]) {
    turns.push([session, await session.send(session.id === id ? 'quiet' : 'busy')]);
    const listed = () => session.client.call(routes.listCommands, { params: { id: session.id } });
    await until('its command to be at the runner', async () => (await listed()).items.length);
  }
  await sessions[0].put('go', '');
  for (const [session, turn] of turns) await session.ended(turn);
  expect((await sessions[0].file('order')).split('\n').indexOf('quiet')).toBeLessThan(PLACES - 1);
});

describe('limits for each user', () => {
  const send = ({ id, client }, body = {}) =>
    client.call(routes.createTurn, { params: { id }, body: { text: 'Hi', ...body } }).then(
      () => 202,
      ({ problem }) => problem.status,
    );
  afterEach(() => limit({ queuedTurns: 2000, concurrentTurns: 600, openStreams: 1000, limitAdmins: false }));

  test('a full queue refuses exactly what is too much, but no steer and nobody else', async () => {
    const provider = await heldProvider();
    const [busy, quiet] = [await member(provider), await member(provider)];
    const { stdout } = await muster(['user', 'limits', '--queued-turns', '3', '--data-dir', stack.dataDir]);
    expect(stdout).toContain('queued-turns: 3');
    const session = await busy.open();
    await session.send();
    await until('it to run', () => provider.requests.length);

    expect((await times(8, () => send(session))).filter((status) => status === 202)).toHaveLength(3);
    const refused = await fetch(`${stack.url}/v1/sessions/${session.id}/turns`, {
      method: 'POST',
      headers: { authorization: `Bearer ${busy.token}` },
      body: '{"text": "Hi"}',
    });
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '5']);
    expect((await refused.json()).detail).toContain('3 turns queued');
    expect(await session.events('turn.queued')).toHaveLength(4);
    expect([await send(session, { whenBusy: 'steer' }), await send(await quiet.open())]).toEqual([202, 202]);
    provider.release();
    await until('room in the queue', async () => (await send(session)) === 202);
  });

  test('a turn that waits for a person uses no concurrency, and admins are bound only on request', async () => {
    const provider = await heldProvider({}, () => ({ call: 'bash', args: { command: 'touch a' } }));
    const user = await member(provider, 'ask');
    await limit({ concurrentTurns: 1 });
    const [first, second] = [await user.open(), await user.open()];
    expect([await send(first), await send(second), await send(first)]).toEqual([202, 429, 202]);

    const body = { workspaceId: first.workspaceId, model: provider.model, mode: 'ask' };
    const asAdmin = async () =>
      send({ ...(await stack.admin.call(routes.createSession, { body })), client: stack.admin });
    expect([await asAdmin(), await asAdmin()]).toEqual([202, 202]);
    await limit({ limitAdmins: true });
    expect(await asAdmin()).toBe(429);

    provider.release();
    await first.asked();
    expect(await send(second)).toBe(202);
  });

  test('a stream too many is refused until another is closed', async () => {
    const user = await member(await heldProvider());
    const { id } = await user.open();
    await limit({ openStreams: 2 });
    const headers = { authorization: `Bearer ${user.token}`, accept: 'text/event-stream' };
    const open = () => fetch(`${stack.url}/v1/sessions/${id}/events`, { headers });
    const streams = [await open(), await open(), await open()];
    expect(streams.map(({ status }) => status)).toEqual([200, 200, 429]);
    await streams[0].body.cancel();
    await until('room for a stream', async () => (await open()).ok);
    await streams[1].body.cancel();
  });
});
