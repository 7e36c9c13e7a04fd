import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { routes } from '@muster/api';
import { Bus, connectionOptions } from '@muster/bus';
import { latch, openSession, START_MS, Stack, say, until } from '@muster/testkit';
import { connect } from '@nats-io/transport-node';
import { startNats } from '../replicas/nats-cluster.ts';
import { query } from '../support.ts';

let nats;
let stack;
let tap;
beforeAll(async () => {
  // Muster's own server lets nobody listen to everything.
  nats = await startNats(1);
  stack = new Stack({ ownServers: true, env: { MUSTER_NATS_URL: nats.url } });
  await stack.start();
  tap = new Bus(await connect(connectionOptions(nats.url, 'gateway')));
}, START_MS);
afterAll(async () => {
  await tap?.connection.close();
  await stack?.close();
  await nats?.close();
});

const STATEMENTS = {
  caller: /from tokens/,
  turn: /'turn\.queued'/,
  claim: /epoch = epoch \+ 1/,
  commit: /insert into model_calls/,
};

/** What names the session, from the request until the provider has been asked. */
async function costOfStart(session, send) {
  const log = join(stack.dataDir, 'logs', 'postgres.log');
  const from = fs.statSync(log).size;
  const messages = [];
  const stop = tap.subscribe('>', (text, { subject }) => {
    if (`${subject} ${text}`.includes(session.id)) messages.push(subject.split('.').at(-1));
  });
  await until('the subscription', () => tap.roundTrip());
  const asked = session.requests.length;
  const turn = await send();
  await until('the request', () => session.requests.length > asked);
  await until('its event', () => messages.filter((name) => name === 'log').length >= 2);
  stop();
  const mark = randomUUID();
  await query(stack.run.databaseUrl, `select '${mark}'`);
  const logged = await until("Postgres's log", () => {
    const text = fs.readFileSync(log).subarray(from).toString();
    return text.includes(mark) && text;
  });
  const statements = logged
    .split(/^.* LOG: {2}/m)
    .filter((entry) => entry.includes(session.id))
    .map((entry) => Object.keys(STATEMENTS).find((name) => STATEMENTS[name].test(entry)) ?? entry.slice(0, 200));
  return { turn, cost: { statements, messages } };
}

test("a member's turn with a key takes four statements to start, and one message wakes its worker", async () => {
  const member = await stack.addUser('member');
  await query(stack.run.databaseUrl, "alter system set log_statement = 'all'");
  await query(stack.run.databaseUrl, 'select pg_reload_conf()');

  async function secondTurn() {
    const hold = latch();
    const session = await openSession(stack, [say('Done.'), say(hold, 'Done.')], { client: member.client });
    await session.put('AGENTS.md', 'Be brief.');
    await session.run();
    const input = { params: { id: session.id }, body: { text: 'Go.', whenBusy: 'steer' }, idempotencyKey: 'k' };
    const { turn, cost } = await costOfStart(session, () => member.client.call(routes.createTurn, input));
    hold.open();
    await session.ended(turn);
    return cost;
  }
  const expected = { statements: ['caller', 'turn', 'claim', 'commit'], messages: ['log', 'any', 'brief', 'log'] };
  // A sweep, or the early commit of a slow step, may add to one start but not to each.
  const costs = [];
  while (costs.length < 25 && !isDeepStrictEqual(costs.at(-1), expected)) costs.push(await secondTurn());
  expect(costs).toContainEqual(expected);
});
