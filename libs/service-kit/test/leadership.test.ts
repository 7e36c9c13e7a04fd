import { useDatabase } from '@muster/testkit/database';
import { Leadership } from '../src/leadership.ts';

const database = useDatabase();
const replicaOf = (service, up = true) => new Leadership(database.as(service), { link: { up } }, service);
const leaders = async (...replicas) => {
  for (const replica of replicas) {
    await replica.renew();
    // However busy the machine is, no lease runs out by itself.
    await database.query("update leaders set held_until = 'infinity' where held_until > now()");
  }
  return replicas.map(({ isLeader }) => isLeader);
};

test('one replica of each service leads, until it resigns or its lease runs out', async () => {
  const [first, second] = [replicaOf('gateway'), replicaOf('gateway')];
  expect(await leaders(first, second, replicaOf('agent-worker'))).toEqual([true, false, true]);
  await first.resign();
  expect(await leaders(second, first)).toEqual([true, false]);
  await database.query('update leaders set held_until = now()');
  expect(await leaders(first, second)).toEqual([true, false]);
});

test('a replica without NATS leads only until one with NATS asks', async () => {
  const cutOff = replicaOf('agent-worker', false);
  expect(await leaders(cutOff)).toEqual([true]);
  expect(await leaders(replicaOf('agent-worker'), cutOff)).toEqual([true, false]);
});
