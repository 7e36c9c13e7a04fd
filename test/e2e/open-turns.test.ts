import { routes } from '@muster/api';
import { call, inOrder, latch, openSession, refuse, say, until } from '@muster/testkit';
import { useSharedStack, WAITING_COMMAND } from '../support.ts';

const stack = useSharedStack();

const BAD_KEY = refuse(401, 'bad key');
const bash = (command) => call('bash', { command });
const write = (path) => call('write_file', { path, content: 'x' });
const post = (s, body) => s.client.call(routes.createTurn, { params: s, body });
const retry = (s, turn) => s.client.call(routes.retryTurn, { params: turn });
const patch = (s, body) => s.client.call(routes.updateSession, { params: s, body });
const summary = (s) => s.client.call(routes.getSession, { params: s });
const timesIn = ({ body }, word) => JSON.stringify(body.messages).split(word).length - 1;
const refusal = (status, detail) => ({ problem: { status, detail: expect.stringContaining(detail) } });

describe('a retry', () => {
  test('has the message and its file once, with its role and limits, however often it fails', async () => {
    const { client } = await stack.addUser('member');
    const s = await openSession(stack, inOrder(BAD_KEY, call('get_now', {}), BAD_KEY, write('x')), {
      client,
      maxSteps: 7,
    });
    const file = await client.call(routes.createAttachment, {
      params: s,
      query: { name: 'a.txt' },
      body: Buffer.from('HAZEL'),
    });
    const text = "Just look, don't change anything. WALNUT";
    const first = await s.ended(
      await post(s, { text, attachments: [file.id], role: 'implementer', maxOutputTokens: 99 }),
    );
    const failures = async () => (await client.call(routes.listNotifications, {})).items.map(({ data }) => data.turnId);
    expect([(await summary(s)).hasFailed, await failures()]).toEqual([true, [first.id]]);

    await patch(s, { maxSteps: 50 });
    const second = await s.ended(await retry(s, first));
    expect(await failures()).toEqual([second.id]);
    await expect(retry(s, first)).rejects.toMatchObject(refusal(409, 'has gone on'));
    const fork = await client.call(routes.forkSession, { params: s, body: {} });
    const third = await s.ended(await retry(s, second));
    expect([third.status, await s.file('x'), (await summary(s)).hasFailed, await failures()]).toEqual([
      'completed',
      null,
      false,
      [],
    ]);
    expect((await s.events('turn.queued')).at(-1)).toMatchObject({
      retries: first.id,
      role: { name: 'implementer' },
      maxSteps: 7,
      maxOutputTokens: 99,
    });
    await expect(retry(s, third)).rejects.toMatchObject(refusal(409, 'this one is completed'));

    await s.ended(await retry(s, (await client.call(routes.listTurns, { params: fork })).items.at(-1)));
    expect(s.requests.map((request) => [timesIn(request, 'WALNUT'), timesIn(request, 'HAZEL')])).toEqual(
      Array(6).fill([1, 1]),
    );
  });

  test('of a plan plans the same goal, and a child is not retried by hand', async () => {
    const s = await openSession(stack, () => BAD_KEY);
    const failed = await s.ended(await post(s, { text: 'WALNUT', plan: { review: true } }));
    await s.ended(await retry(s, failed));
    expect((await s.events('flow.started')).map(({ calls }) => calls[0].arguments)).toEqual([
      { review: true },
      { review: true },
    ]);
    expect(new Set(s.requests.map((request) => timesIn(request, 'WALNUT')))).toEqual(new Set([1]));
    const [{ childTurnId }] = await s.events('child.started');
    await expect(retry(s, { id: childTurnId })).rejects.toMatchObject(refusal(409, "Only a person's turn"));
  });
});

test("behind a failure, the turns that asked to wait do so until a person's turn completes, and others run", async () => {
  const held = latch();
  const s = await openSession(stack, inOrder(say(held, { call: 'get_now', args: {} }), BAD_KEY, BAD_KEY, BAD_KEY));
  await s.send('First');
  const [waits, dropped] = [
    await post(s, { text: 'Waits', afterFailure: 'wait' }),
    await post(s, { text: 'Dropped', afterFailure: 'wait' }),
  ];
  const runs = await s.send('Runs');
  held.open();
  expect((await s.ended(runs)).status).toBe('failed');
  expect(await s.events('turn.held')).toMatchObject([{ turnId: waits.id }, { turnId: dropped.id }]);
  expect(await summary(s)).toMatchObject({ status: 'idle', hasFailed: true });
  expect((await s.cancel(dropped)).status).toBe('cancelled');

  const steer = await s.ended(await s.send('Joins no held turn', 'steer'));
  expect([steer.status, (await s.client.call(routes.getTurn, { params: waits })).status]).toEqual(['failed', 'queued']);
  const retried = await retry(s, steer);
  expect((await s.ended(waits)).status).toBe('completed');
  expect((await s.events('turn.started')).slice(-2)).toMatchObject([{ turnId: retried.id }, { turnId: waits.id }]);
});

test('a turn that waits behind a failure keeps nobody from forking or deleting its session', async () => {
  const held = latch();
  const s = await openSession(stack, inOrder(say(held, { call: 'get_now', args: {} }), BAD_KEY));
  const first = await s.send('First');
  await post(s, { text: 'Waits', afterFailure: 'wait' });
  held.open();
  await until('the hold', async () => (await s.events('turn.held')).length);
  const fork = await s.client.call(routes.forkSession, { params: s, body: {} });
  const { items } = await s.client.call(routes.listTurns, { params: fork });
  expect([fork.forkedFrom, items]).toMatchObject([first.id, [{ status: 'failed' }]]);
  await s.client.call(routes.deleteSession, { params: s });
  await expect(summary(s)).rejects.toMatchObject({ problem: { status: 404 } });
});

describe('a mode that is changed during a turn', () => {
  test('holds from the next call of its children and of queued turns too, if it is stricter', async () => {
    const parent = inOrder(
      call('spawn_agent', { task: 'Work.' }),
      call('agent', { action: 'wait' }),
      write('parent'),
      say('No.'),
      write('queued'),
    );
    const child = inOrder(bash(WAITING_COMMAND), write('child'));
    const counts = { parent: 0, child: 0 };
    const script = (body) =>
      timesIn({ body }, 'that you work for') ? child(body, counts.child++) : parent(body, counts.parent++);
    const s = await openSession(stack, script);
    await s.send();
    const queued = await s.send('Next');
    await until('the command', () => s.file('began'));
    await patch(s, { mode: 'read_only' });
    await s.put('go', '');
    await s.ended(queued);
    expect([s.requests.length, await s.file('child'), await s.file('parent'), await s.file('queued')]).toEqual([
      9,
      null,
      null,
      null,
    ]);
  });

  test('loosens only the turns of whoever chose it', async () => {
    const held = latch();
    const s = await openSession(
      stack,
      inOrder(say(held, { call: 'write_file', args: { path: 'own', content: 'x' } }), say('Done.'), write('other')),
      { mode: 'read_only', visibility: 'workspace' },
    );
    const other = await stack.addUser('member');
    await stack.admin.call(routes.putMember, {
      params: { id: s.workspaceId, userId: other.id },
      body: { role: 'member' },
    });
    await s.send();
    const theirs = await s.as(other.client).send();
    await patch(s, { mode: 'auto' });
    held.open();
    await s.ended(theirs);
    expect([s.requests.length, await s.file('own'), await s.file('other')]).toEqual([4, 'x', null]);
  });
});

test('a side question is answered while a turn runs, is billed, and leaves the log alone', async () => {
  const held = latch();
  const s = await openSession(stack, inOrder(say(held, 'Done.'), say('A nut.'), BAD_KEY));
  const ask = (text) => s.client.call(routes.askSideQuestion, { params: s, body: { text } });
  await expect(ask('Why?')).rejects.toMatchObject(refusal(409, 'has none yet'));
  const turn = await s.send('Crack the WALNUT');
  await until('the request', () => s.requests.length);
  const { lastSeq } = await summary(s);
  expect((await ask('What is a PECAN?')).text).toBe('A nut.');
  expect([timesIn(s.requests[1], 'WALNUT'), s.requests[1].body.tools, (await summary(s)).lastSeq]).toEqual([
    1,
    undefined,
    lastSeq,
  ]);
  await expect(ask('PECAN again?')).rejects.toMatchObject(refusal(409, 'bad key'));
  await expect(ask(' ')).rejects.toMatchObject(refusal(400, 'text'));
  held.open();
  await s.ended(turn);
  await s.run();
  expect(timesIn(s.requests.at(-1), 'PECAN')).toBe(0);
  expect((await s.ledger()).filter(({ kind }) => kind === 'side')).toMatchObject([
    { outcome: 'ok' },
    { outcome: 'error' },
  ]);
});
