import { EMPTY_SESSION, reducerOf } from '@muster/core';
import { abandon, deleteOldCheckpoints, readLog } from '@muster/db';
import { until } from '@muster/testkit';
import { useDatabase } from '@muster/testkit/database';
import { SessionLoader } from '../src/session/loader.ts';

const database = useDatabase();
const reduce = reducerOf([]);

/** A turn under way, with a note of `chars` for each of `count` events. */
async function sessionOf(count, chars) {
  const session = await database.addSession();
  const turnId = await database.queueTurn(session);
  const claim = await database.claim(session.id);
  const add = (many) =>
    claim.append(Array(many).fill({ type: 'context.added', turnId, source: 'hook', text: '\0\ud83d'.padEnd(chars) }));
  await claim.append([{ type: 'turn.started', turnId }]);
  await add(count);
  return { id: session.id, turnId, claim, add };
}

/** Also counts the events that were folded. */
async function load({ id }, version = 'one') {
  const warnings = [];
  let folded = 0;
  const loader = new SessionLoader(database.as('agent-worker'), { warn: (_, text) => warnings.push(text) }, version);
  const counting = (state, event) => {
    folded++;
    return reduce(state, event);
  };
  const loaded = await loader.load({ sessionId: id }, counting, new AbortController().signal);
  return { ...loaded, folded, warnings };
}

const checkpoints = () => database.query('select version, seq from checkpoints');
const saved = (version, seq) =>
  until('the checkpoint', async () => (await checkpoints()).some((row) => row.version === version && row.seq === seq));

async function expectWholeState({ id }, { state }) {
  const whole = (await readLog(database.db, id)).reduce(reduce, EMPTY_SESSION);
  expect(JSON.stringify(state)).toBe(JSON.stringify(whole));
}

test('a long log is folded in pages once, and after that from its checkpoint', async () => {
  const session = await sessionOf(700, 4000);
  expect(await load(session)).toMatchObject({ seq: 702, folded: 702 });
  await saved('one', 702);

  await session.add(3);
  const again = await load(session);
  expect(again).toMatchObject({ seq: 705, folded: 3, warnings: [] });
  await expectWholeState(session, again);
  expect([...again.timelines.keys()]).toEqual([session.turnId]);

  await session.add(600);
  const later = await load(session);
  expect(later).toMatchObject({ seq: 1305, folded: 603 });
  await expectWholeState(session, later);
  await saved('one', 1305);
  expect(await load(session)).toMatchObject({ seq: 1305, folded: 0 });
});

test('a checkpoint of another version, or a damaged one, is ignored and replaced', async () => {
  const session = await sessionOf(100, 2000);
  await load(session);
  await saved('one', 102);
  expect(await load(session, 'two')).toMatchObject({ folded: 102, warnings: [] });
  await saved('two', 102);

  await session.add(1);
  await database.query('update checkpoints set state = substring(state for 1000)');
  const mended = await load(session, 'two');
  expect(mended).toMatchObject({ folded: 103, warnings: [expect.stringContaining('could not be read')] });
  await expectWholeState(session, mended);
  await saved('two', 103);
});

test('a short session is folded from what its claim brought, with no statement', async () => {
  const session = await sessionOf(30, 10_000);
  await abandon(database.db, session.claim, 0);
  const claim = await database.claim(session.id);
  const warnings = [];
  const loader = new SessionLoader(null, { warn: (_, text) => warnings.push(text) }, 'one');
  await expectWholeState(session, await loader.load(claim, reduce, new AbortController().signal));
  await new Promise((resolve) => setImmediate(setImmediate, resolve));
  expect(warnings).toEqual([]);
});

test('a checkpoint goes with its session, and when it is old', async () => {
  const sessions = [await sessionOf(100, 2000), await sessionOf(101, 2000), await sessionOf(102, 2000)];
  for (const session of sessions) await saved('one', (await load(session)).seq);
  await database.as('gateway').deleteFrom('sessions').where('id', '=', sessions[0].id).execute();
  await database.query("update checkpoints set made_at = now() - interval '31 days' where seq = 103");
  expect(await deleteOldCheckpoints(database.as('scheduler'))).toBe(1);
  expect(await checkpoints()).toEqual([{ version: 'one', seq: 104 }]);
});
