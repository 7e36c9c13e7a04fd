import { useDatabase } from '@muster/testkit/database';
import { Batches } from '../src/batched.ts';
import { claimSession } from '../src/log/claims.ts';
import { appendDecided } from '../src/log/inbox.ts';
import { findByToken } from '../src/people/callers.ts';
import { createToken } from '../src/people/tokens.ts';

const database = useDatabase();
const sessions = (count) => Promise.all(Array.from({ length: count }, () => database.addSession()));

test('what is asked together shares a statement, but for items of one key', async () => {
  const runs = [];
  const batches = new Batches(database.db, {
    keyOf: (text) => text[0],
    run: async (_, items) => runs.push(items) && items,
  });
  const asked = ['a1', 'b1', 'a2', 'c1'];
  expect(await Promise.all(asked.map((text) => batches.add(text)))).toEqual(asked);
  expect(runs).toEqual([['a1', 'b1', 'c1'], ['a2']]);
});

test('a statement that never ends holds up only its own batch', async () => {
  const began = Promise.withResolvers();
  const run = (_, items) => (items[0] === 'stuck' ? new Promise(began.resolve) : Promise.resolve(items));
  const batches = new Batches(database.db, { run, patienceMs: 1 });
  void batches.add('stuck');
  await began.promise;
  expect(await batches.add('next')).toBe('next');
});

test('callers that are looked up together each get their own user and session', async () => {
  const all = await sessions(3);
  const secrets = await Promise.all(
    all.map(async ({ userId }) => (await createToken(database.db, { userId, name: 't', scopes: ['read'] })).token),
  );
  const found = await Promise.all(
    [
      [secrets[2], 0],
      ['unknown', 0],
      [secrets[0], 1],
      [secrets[2], 2],
    ].map(([secret, at]) => findByToken(database.as('gateway'), secret, { kind: 'session', id: all[at].id })),
  );
  expect(found.map((one) => one && [one.user.id, one.view.standing.userId, one.view.session.id])).toEqual([
    [all[2].userId, all[2].userId, all[0].id],
    undefined,
    [all[0].userId, all[0].userId, all[1].id],
    [all[2].userId, all[2].userId, all[2].id],
  ]);
});

test('a locked session keeps only its own turn and its own claim waiting', async () => {
  const [locked, free] = await sessions(2);
  const lease = database.newLease();
  for (const act of [(session) => database.queueTurn(session), ({ id }) => claimSession(database.db, lease, id)]) {
    let waiting;
    await database.db.transaction().execute(async (tx) => {
      await appendDecided(tx, locked.id, () => []);
      waiting = act(locked);
      await act(free);
    });
    await waiting;
  }
  expect(await database.query('select last_seq, owner from sessions')).toEqual(
    Array(2).fill({ lastSeq: 1, owner: lease.workerId }),
  );
});
