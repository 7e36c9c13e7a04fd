import { Bus, connectionOptions, Presence, WakeUps, wake } from '@muster/bus';
import { call, latch, openSession, START_MS, Stack, say, until } from '@muster/testkit';
import { connect } from '@nats-io/transport-node';
import { query, WAITING_COMMAND } from '../support.ts';
import { startNats } from './nats-cluster.ts';

let nats;
beforeAll(async () => {
  nats = await startNats(3);
}, START_MS);
afterAll(() => nats?.close());

const join = async ({ port }) => new Bus(await connect(connectionOptions(`nats://127.0.0.1:${port}`, 'agent-worker')));

test('each wake-up of a burst reaches one worker, and a worker takes only what it has room for', async () => {
  const [sender, ...buses] = await Promise.all([0, 0, 0].map((at) => join(nats.servers[at])));
  const workers = [2, 100].map((room, at) => {
    const taken = [];
    const wakeUps = new WakeUps(buses[at], { hasRoom: () => taken.length < room, take: (id) => taken.push(id) });
    wakeUps.followRoom();
    return { taken, wakeUps };
  });
  const [small, large] = workers;
  const ids = Array.from({ length: 100 }, (_, n) => String(n));
  async function burst() {
    for (const bus of buses) await until('the subscription', () => bus.roundTrip());
    for (const id of ids) wake(sender, id, null);
    await until('the wake-ups', () => small.taken.length + large.taken.length >= ids.length);
    expect(small.taken).toHaveLength(2);
    expect(workers.flatMap(({ taken }) => taken.splice(0)).sort()).toEqual(ids.toSorted());
  }
  try {
    await burst();
    small.wakeUps.followRoom();
    await burst();
  } finally {
    await Promise.all([sender, ...buses].map(({ connection }) => connection.close()));
  }
});

test('a process has left only if the very server that it was connected to no longer hears it', async () => {
  const [one, other] = nats.servers;
  const buses = await Promise.all([one, one, other].map(join));
  const [watched, beside, elsewhere] = buses.map((bus) => new Presence(bus));
  const { server } = watched;
  try {
    // It answers nothing, as a process that is busy would not.
    buses[0].subscribe('its.own', () => {});
    await until('the subscription', () => buses[0].roundTrip());
    expect(await beside.hasLeft('its.own', server)).toBe(false);
    await buses[0].connection.close();
    await until('its leaving to show', () => beside.hasLeft('its.own', server));
    expect([await elsewhere.hasLeft('its.own', server), await beside.hasLeft('its.own', null)]).toEqual([false, false]);
  } finally {
    await Promise.all(buses.map(({ connection }) => connection.close()));
  }
});

test('a server that a worker is connected to is lost under load, which costs no call and no turn', async () => {
  const stack = new Stack({
    ownServers: true,
    args: ['--scale', 'agent-worker=2'],
    env: { MUSTER_NATS_URL: nats.url },
  });
  try {
    await stack.start();
    const hold = latch();
    const calling = await openSession(stack, [say('Half, ', hold, 'whole.')]);
    const commanding = await openSession(stack, [call('bash', { command: WAITING_COMMAND })]);
    const stepping = ({ messages }) =>
      messages.at(-1).role === 'tool' ? say('Over.') : call('bash', { command: 'echo x >> n' });
    const busy = await Promise.all([1, 2, 3].map(() => openSession(stack, stepping)));
    const watch = calling.watch();
    const turns = [await calling.send(), await commanding.send()];
    await until('both calls', async () => calling.requests.length && (await commanding.file('began')));
    const holder = await until('a worker', async () => {
      for (const server of nats.servers)
        if ((await server.monitor('connz')).connections.some(({ name }) => name === 'agent-worker')) return server;
    });

    await Promise.all(
      busy.map(async (s) => {
        for (let n = 0; n < 4; n++) {
          const turn = await s.send();
          if (n === 1) await holder.kill();
          expect(await s.ended(turn)).toMatchObject({ error: null, text: 'Over.' });
        }
        expect(await s.file('n')).toBe('x\n'.repeat(4));
      }),
    );
    hold.open();
    await commanding.put('go', '');
    expect((await calling.ended(turns[0])).text).toBe('Half, whole.');
    expect((await commanding.ended(turns[1])).status).toBe('completed');
    await until('the client to catch up', () => watch.seen.at(-1).type === 'turn.finished');
    watch.stop();
    const outcomes = 'select outcome from model_calls union select outcome from tool_calls';
    expect(await query(stack.run.databaseUrl, outcomes)).toEqual([{ outcome: 'ok' }]);
  } finally {
    await stack.close();
  }
});
