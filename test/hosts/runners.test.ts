import fs from 'node:fs';
import { join } from 'node:path';
import { routes } from '@muster/api';
import { call, openSession, say, TestSession, until } from '@muster/testkit';
import { addAgent, agentFolder, openOutside, signIn } from '../agents/outside-support.ts';
import { importServers } from '../extensions/support.ts';
import { skipFileIf } from '../skipping.ts';
import { problem, query, repository } from '../support.ts';
import { useSeveralHosts, whyNoHosts } from './several-hosts.ts';

skipFileIf(await whyNoHosts());

const stack = useSeveralHosts({ runners: 2, env: { MUSTER_RUNNER_PROCESSES: '2', MUSTER_MCP_DIR: agentFolder() } });
const bash = (command) => call('bash', { command });

async function siblingOf({ client, workspaceId }) {
  const { id } = await client.call(routes.createSession, { body: { workspaceId } });
  return new TestSession(client, id, workspaceId, []);
}

test("a runner sees neither another's disk nor the machine's loopback", async () => {
  const [one] = stack.runners;
  expect(await one.exec('sh', '-c', 'ls "$0/.."; ls "$1"', one.root, stack.dataDir)).toBe('runner-0\n');
  const reach = `fetch('${stack.url}/healthz').catch(({ cause }) => console.log(cause.code))`;
  expect(await one.exec(process.execPath, '-e', reach)).toBe('ECONNREFUSED\n');
});

test('a runner reports its load, which rises with its background processes', async () => {
  const [host] = stack.runners;
  const load = async () => Number(/^muster_runner_load (.+)$/m.exec(await host.metrics())[1]);
  expect(await load()).toBeLessThan(1);
  const start = { call: 'bash', args: { command: 'sleep 600', run_in_background: true } };
  const s = await openSession(stack, [say(start, start)], { source: { kind: 'folder', path: host.folder() } });
  await s.run();
  expect(await load()).toBe(1);
  await stack.admin.call(routes.deleteSession, { params: s });
  await until('the load to fall', async () => (await load()) < 1);
});

test('new sessions follow a warm base, until a burst of them has to spread', async () => {
  const first = await openSession(stack, [], { source: { kind: 'git', url: repository(stack, { a: 'a' }) } });
  await first.file('a');
  const warm = await stack.hostOf(first);
  for (let n = 0; n < 3; n++) {
    const next = await siblingOf(first);
    await next.file('a');
    expect(await stack.hostOf(next)).toBe(warm);
  }
  const burst = await Promise.all(Array.from({ length: 30 }, () => siblingOf(first)));
  // That places a copy, and does not make it.
  await Promise.all(burst.map(({ id }) => stack.admin.call(routes.listCommands, { params: { id } })));
  const hosts = [];
  for (const session of burst) hosts.push(await stack.hostOf(session));
  for (const host of stack.runners) expect(hosts.filter((one) => one === host).length).toBeGreaterThan(5);
});

test('a runner that starts again on its disk gets its copies back', async () => {
  const sessions = [];
  for (let n = 0; n < 6; n++) sessions.push(await openSession(stack, []));
  for (const s of sessions) await s.put('a', 'kept');
  const hostsOf = async () => (await Promise.all(sessions.map((s) => stack.hostOf(s)))).map(({ root }) => root);
  const before = await hostsOf();
  await Promise.all(stack.runners.map((host) => host.drain().then(() => host.start())));
  for (const s of sessions) expect(await s.file('a')).toBe('kept');
  expect(await hostsOf()).toEqual(before);
});

test('a folder goes only to the runner whose host has it, and a turn is told when none has', async () => {
  const sessions = [];
  for (const host of [...stack.runners, ...stack.runners]) {
    const source = { kind: 'folder', path: host.folder({ a: host.root }) };
    const s = await openSession(stack, [bash('cat a')], { source });
    expect((await s.results())[0].text).toContain(host.root);
    sessions.push(Object.assign(s, { source }));
  }
  const nowhere = { name: 'nowhere', source: { kind: 'folder', path: join(stack.scratch, 'nowhere') } };
  await expect(stack.admin.call(routes.createWorkspace, { body: nowhere })).rejects.toMatchObject(
    problem(400, /is not a folder/),
  );

  const [[s], [host]] = [sessions, stack.runners];
  await host.drain();
  const stopWaiting = "update dead_runners set recorded_at = recorded_at - interval '1 min' where id = $1 returning id";
  await until('its death', async () => (await query(stack.run.databaseUrl, stopWaiting, [host.ids.at(-1)])).length);
  const told = new RegExp(`No tool-runner has the folder ${s.source.path}`);
  expect(await s.run()).toMatchObject({ status: 'failed', error: { detail: expect.stringMatching(told) } });
  await expect(s.file('a')).rejects.toMatchObject(problem(400, told));

  // Its snapshots are cleared by another runner, which does not keep the copy for that.
  const sibling = await siblingOf(s);
  await stack.admin.call(routes.deleteSession, { params: sibling });
  await until('the discard', async () => !(await query(stack.run.databaseUrl, 'select from discards')).length);
  await host.start();
  expect(await s.file('a')).toBe(host.root);
});

test('a toolchain reaches a runner that was away when it was added, and leaves one that was away when it went', async () => {
  const [host, other] = stack.runners;
  const path = stack.folder({ 'bin/greet': '#!/bin/sh\necho hello' });
  for (const name of ['', 'bin/greet']) fs.chmodSync(join(path, name), 0o755);
  await other.drain();
  await stack.admin.call(routes.addToolchain, { body: { name: 'own', path } });
  await Promise.all([host.drain(), other.start()]);
  const s = await openSession(stack, [call('bash', { command: 'greet' })], { workspace: { toolchains: ['own'] } });
  expect(await s.results()).toMatchObject([{ text: 'hello\n[exit code 0]' }]);

  await stack.admin.call(routes.deleteWorkspace, { params: { id: s.workspaceId } });
  await stack.admin.call(routes.deleteToolchain, { params: { toolchainName: 'own' } });
  await Promise.all([other.drain(), host.start()]);
  expect((await stack.admin.call(routes.listToolchains, {})).items).toEqual([]);
});

test('one sign-in to an outside agent holds on every runner, and so does signing out', async () => {
  const [host, other] = stack.runners;
  const agentName = await addAgent(stack, { env: { NEEDS_SIGN_IN: '1' } });
  const s = await openOutside(stack, agentName);
  await other.drain();
  expect((await signIn(stack.admin, agentName, 'code', 'plum\r')).status).toBe('signed_in');
  await Promise.all([host.drain(), other.start()]);
  expect((await s.run()).status).toBe('completed');

  await stack.admin.call(routes.signOutOfAgent, { params: { agentName } });
  await Promise.all([other.drain(), host.start()]);
  expect((await s.run()).error.detail).toMatch(/muster agent login/);
  for (const { dataDir } of stack.runners) expect(fs.globSync('copies/agents/**/token', { cwd: dataDir })).toEqual([]);
});

test("a deleted MCP server's home folders go from every runner", async () => {
  const { workspaceId } = await openSession(stack, []);
  const [{ id }] = await importServers(stack.admin, { workspaceId }, { own: { command: 'true' } });
  const homes = stack.runners.map(({ dataDir }) => join(dataDir, 'copies', 'mcp', id));
  for (const home of homes) fs.mkdirSync(home, { recursive: true });
  await stack.admin.call(routes.deleteMcpServer, { params: { serverId: id } });
  await until('them to go', () => !homes.some(fs.existsSync));
});
