import { useDatabase } from '@muster/testkit/database';
import { atomically } from '../src/database.ts';
import { offerTurn } from '../src/log/append-turn.ts';
import { findKey } from '../src/requests/idempotency.ts';
import { lockTurnsOf } from '../src/sessions/turn-counts.ts';

const database = useDatabase();

async function sessionsOfOneUser(count) {
  const { id: userId } = await database.addUser();
  return Promise.all(Array.from({ length: count }, () => database.addSession({ userId })));
}

const isTaken = async ({ id, userId }, conditions, db = database.as('gateway')) =>
  (await offerTurn(db, id, database.turnInput(userId), new Date().toISOString(), conditions)) !== undefined;

const stored = async () =>
  (
    await database.query(`select (select count(*) from turns) as turns, (select count(*) from events) as events,
      (select count(*) from idempotency_keys) as keys`)
  )[0];

const keyOf = ({ userId }, key) => ({ userId, route: 'r', key });
const keyed = (session, key) => ({
  ...keyOf(session, key),
  requestHash: Buffer.of(0),
  sealedResponse: Buffer.of(0, 255),
});

test('a key is stored with its turn, and takes no second one from any gateway', async () => {
  const [session] = await sessionsOfOneUser(1);
  const conditions = { keyed: keyed(session, '"k\\'), perMinute: 10 };
  const gateways = [database.connect(), database.connect(), database.connect()];
  const outcomes = await Promise.all([...gateways, ...gateways].map((db) => isTaken(session, conditions, db)));
  expect(outcomes.filter(Boolean)).toHaveLength(1);
  expect(await stored()).toEqual({ turns: 1, events: 1, keys: 1 });
  expect(await findKey(database.db, keyOf(session, '"k\\'))).toEqual({
    requestHash: Buffer.of(0),
    sealedResponse: Buffer.of(0, 255),
  });
  expect(await database.query('select count from rate_counts')).toEqual([{ count: 1 }]);
});

test('turns that share a statement cannot pass a limit together, and keep nobody else out', async () => {
  const [sessions, [other]] = [await sessionsOfOneUser(3), await sessionsOfOneUser(1)];
  const offer = (all, mostOpen) => Promise.all(all.map((session) => isTaken(session, { mostOpen })));
  expect(await offer([...sessions, other], 2)).toEqual([false, false, false, true]);
  expect(await offer(sessions, 3)).toEqual([true, true, true]);
  expect([await isTaken(sessions[0], { mostOpen: 3 }), await isTaken(sessions[0], { mostOpen: 4 })]).toEqual([
    false,
    true,
  ]);
});

test("a turn past the minute's limit leaves no key", async () => {
  const sessions = await sessionsOfOneUser(3);
  const outcomes = await Promise.all(sessions.map((one) => isTaken(one, { perMinute: 2, keyed: keyed(one, one.id) })));
  expect(outcomes.sort()).toEqual([false, true, true]);
  expect(await stored()).toEqual({ turns: 2, events: 2, keys: 2 });
});

test('a turn for an idle session is not taken by a busy one', async () => {
  const [session] = await sessionsOfOneUser(1);
  const conditions = { onlyIfIdle: true };
  expect([await isTaken(session, conditions), await isTaken(session, conditions)]).toEqual([true, false]);
});

test("a transaction that has its sender's lock holds up no shared statement", async () => {
  const [[session], [other]] = [await sessionsOfOneUser(1), await sessionsOfOneUser(1)];
  await atomically(database.db, async (tx) => {
    await lockTurnsOf(tx, session.userId);
    expect(await Promise.all([session, other].map((one) => isTaken(one, { mostOpen: 9 })))).toEqual([false, true]);
  });
});
