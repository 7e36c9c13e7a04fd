import { randomUUID } from 'node:crypto';
import { routes } from '@muster/api';
import { follow, PagedTranscript } from '@muster/client';
import { latch, openSession, say, TestSession, until } from '@muster/testkit';
import { Transcript } from '@muster/transcript';
import { manyTurns, problem, query, useSharedStack } from '../support.ts';

const stack = useSharedStack();
let s;
let turns;
let log;
beforeAll(async () => {
  ({ s, turns } = await manyTurns(stack));
  log = await s.events();
});

const list = (fields) => s.client.call(routes.listEvents, { params: s, query: { limit: 1000, ...fields } });
const sentAt = (n) => log.find(({ turnId }) => turnId === turns[n].id).seq;
const between = (from, before) => log.filter(({ seq }) => seq >= from && !(seq >= before));

test('events are listed backwards in whole turns, from a turn, and up to a seq', async () => {
  expect(await list({ last: 1 })).toEqual({ items: between(sentAt(5)), nextCursor: null });
  expect(await list({ last: 300, before: sentAt(4) })).toEqual({
    items: between(sentAt(2), sentAt(4)),
    nextCursor: null,
  });
  expect((await list({ last: 5000, limit: 1 })).items).toEqual([log[0]]);
  expect(await list({ last: 1, before: 1 })).toEqual({ items: [], nextCursor: null });

  const range = { fromTurn: turns[1].id, before: sentAt(1) + 3, limit: 2 };
  const first = await list(range);
  const second = await list({ ...range, cursor: first.nextCursor });
  expect([[...first.items, ...second.items], second.nextCursor]).toEqual([between(sentAt(1), range.before), null]);
  for await (const event of follow(s.client, s.id, { fromTurn: turns[4].id })) {
    expect(event.seq).toBe(sentAt(4));
    break;
  }

  const elsewhere = await (await openSession(stack, [])).run();
  for (const fromTurn of [randomUUID(), elsewhere.id])
    await expect(list({ fromTurn })).rejects.toMatchObject(problem(404, /no such turn/));
  await expect(list({ last: 0 })).rejects.toMatchObject(problem(400, /last/));
  const stream = { params: s, query: { before: 5 }, headers: { accept: 'text/event-stream' } };
  await expect(s.client.open(routes.listEvents, stream)).rejects.toMatchObject(problem(400, /no end/));
});

test("a session's cost is totalled up to a seq", async () => {
  const cost = (before) => s.client.call(routes.getSessionCost, { params: s, query: { before } });
  expect(await cost()).toEqual({ costUsd: '6', pricedCalls: 30, unpricedCalls: 0, estimated: false });
  expect(await cost(sentAt(2))).toMatchObject({ costUsd: '2', pricedCalls: 10 });
  expect(await cost(1)).toMatchObject({ costUsd: '0', pricedCalls: 0 });
});

test('a transcript that is read backwards ends as one that was read forwards, with the text that is streaming', async () => {
  const whole = new Transcript();
  for (const event of log) whole.apply(event);
  const paged = new PagedTranscript(s.client, s.id);
  await paged.catchUp(log.length);
  expect(paged.firstSeq).toBe(sentAt(4));

  const about = { turnId: 't', callId: 'c' };
  for (const event of [
    { type: 'model.started', ...about, seq: log.length + 1, at: log[0].at, model: 'p/m' },
    { type: 'text.delta', ...about, offset: 0, text: 'So far' },
  ])
    for (const transcript of [whole, paged]) transcript.apply(event);
  await Promise.all([paged.readFrom(turns[3].id), paged.readFrom(turns[5].id), paged.readEarlier()]);
  expect(paged.firstSeq).toBe(sentAt(1));
  await paged.readAll();
  expect([paged.hasEarlier, paged.snapshot()]).toEqual([false, whole.snapshot()]);
});

test('a worker goes on from its checkpoint, and sends what it would have sent without', async () => {
  const checkpoint = async () =>
    (await query(stack.run.databaseUrl, 'select seq from checkpoints where session_id = $1', [s.id]))[0];
  await until('a checkpoint', checkpoint);
  await s.run('With.');
  const withIt = s.requests.at(-1).body.messages;
  await query(stack.run.databaseUrl, 'delete from checkpoints where session_id = $1', [s.id]);
  await s.run('Without.');
  expect(s.requests.at(-1).body.messages.slice(0, withIt.length)).toEqual(withIt);
  await until('another checkpoint', async () => (await checkpoint())?.seq > log.length);
});

test('a fork of a log of many pages has all of it up to its turn', async () => {
  const long = await openSession(stack, () => say('word '.repeat(50_000)));
  const sent = [];
  for (let n = 0; n < 7; n++) sent.push(await long.run(`Part ${n}.`));
  const { id, lastSeq } = await long.client.call(routes.forkSession, { params: long, body: { turnId: sent[5].id } });
  const copied = await new TestSession(long.client, id).events();
  const source = (await long.events()).filter(({ turnId }) => turnId !== sent[6].id);
  const withoutTurn = (event) => ({ ...event, turnId: undefined });
  expect([lastSeq, copied.map(withoutTurn)]).toEqual([source.length, source.map(withoutTurn)]);
});

test('turns that overlap are listed together', async () => {
  const held = latch();
  const busy = await openSession(stack, [say('One.'), say(held, 'Two.')]);
  await busy.run();
  const sent = [await busy.send(), await busy.send()];
  const firstOfLast = async () =>
    (await busy.client.call(routes.listEvents, { params: busy, query: { last: 1 } })).items[0];
  expect(await firstOfLast()).toMatchObject({ type: 'turn.queued', turnId: sent[0].id });
  held.open();
  await busy.ended(sent[1]);
  expect(await firstOfLast()).toMatchObject({ type: 'turn.queued', turnId: sent[0].id });
});

test('a turn whose child still works is among the last', async () => {
  const held = latch();
  const parent = await openSession(stack, ({ messages }) => {
    const { content } = messages.at(-1);
    if (content === 'Spawn.') return say({ call: 'spawn_agent', args: { task: 'Linger.' } });
    return /Linger\.$/.test(content) ? say(held, 'Lingered.') : say('Done.');
  });
  await parent.run();
  const sent = [await parent.run('Spawn.'), await parent.run()];
  const firstOfLast = async () =>
    (await parent.client.call(routes.listEvents, { params: parent, query: { last: 1 } })).items[0].turnId;
  expect(await firstOfLast()).toBe(sent[0].id);
  held.open();
  await until('its end', async () => (await parent.events('child.finished'))[0]);
  expect(await firstOfLast()).toBe(sent[1].id);
});
