import { spawn } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { routes, SERVICES } from '@muster/api';
import { connectionOptions } from '@muster/bus';
import { CliRun, call, freePort, muster, openSession, Stack, say, until } from '@muster/testkit';
import { connect } from '@nats-io/transport-node';
import { environmentOf, isAlive, query, useStack } from '../support.ts';

const stack = useStack({ ownServers: true, env: { TEAM_KEY: 'secret' } });
const settingsOf = (service) => environmentOf(stack.pids(service)[0]);

function descendantsOf(pid) {
  const parentOf = (other) => {
    try {
      return Number(fs.readFileSync(`/proc/${other}/stat`, 'utf8').split(') ').at(-1).split(' ')[1]);
    } catch {
      return undefined;
    }
  };
  const children = Map.groupBy(fs.readdirSync('/proc').map(Number).filter(Boolean), parentOf);
  const below = (parent) => (children.get(parent) ?? []).flatMap((child) => [child, ...below(child)]);
  return below(pid);
}

/** Well within the minute for which a service waits for its servers. */
const allEnd = (pids) => until('every process to end', () => !pids.some(isAlive), 30);

test('run.json names each process, and is for its owner alone', () => {
  expect(stack.run.processes.map(({ name }) => name).sort()).toEqual([...SERVICES, 'postgres', 'redis', 'nats'].sort());
  expect(stack.run).toMatchObject({ url: stack.url, pid: stack.launcher.child.pid });
  expect(fs.statSync(join(stack.dataDir, 'run.json')).mode & 0o777).toBe(0o600);
  expect(stack.launcher.stdout).toContain(`Muster is ready at ${stack.url}`);
});

test("the services' logs carry session and turn ids, and no message text", async () => {
  const s = await openSession(stack, [call('find_files', {}), say('private answer')]);
  const turn = await s.run('private question');
  const lines = () =>
    stack.launcher.stdout
      .split('\n')
      .filter((line) => line.includes(turn.id) && line.endsWith('}'))
      .map(JSON.parse);
  await until('the last line', () => lines().some((line) => line.msg === 'turn finished'));
  expect(new Set(lines().map((line) => `${line.service} ${line.sessionId}`))).toEqual(
    new Set(SERVICES.slice(0, 3).map((name) => `${name} ${s.id}`)),
  );
  expect(stack.launcher.stdout).not.toContain('private');
});

describe('each service has its own credentials', () => {
  test('and the runner has neither the database nor any key', () => {
    expect(Object.keys(settingsOf('tool-runner')).filter((name) => /DATABASE|REDIS|KEY|TOKEN/.test(name))).toEqual([]);
    expect(Object.keys(settingsOf('agent-worker'))).not.toContain('MUSTER_ADMIN_TOKEN');
    const urls = SERVICES.flatMap((service) =>
      Object.entries(settingsOf(service)).filter(([name]) => /^MUSTER_\w+_URL$/.test(name)),
    );
    expect(new Set(urls.map(([, url]) => new URL(url).password)).size).toBe(9);
  });

  test.each([
    ['gateway', 'update events set payload = payload'],
    ['gateway', 'delete from model_calls'],
    ['agent-worker', 'select from tokens'],
    ['scheduler', 'select sealed_response from idempotency_keys'],
    ['ledger', 'select from providers'],
    ['ledger', 'update model_calls set output = 0'],
    ['ledger', 'delete from model_calls'],
  ])('so Postgres refuses the %s: %s', async (service, statement) => {
    await expect(query(settingsOf(service).MUSTER_DATABASE_URL, statement)).rejects.toThrow(/permission denied/);
  });

  test('so NATS lets the runner neither start turns, forge events nor listen in', async () => {
    const runner = await connect(connectionOptions(settingsOf('tool-runner').MUSTER_NATS_URL, 'tool-runner'));
    const refusals = [];
    const collecting = (async () => {
      for await (const status of runner.status()) if (status.type === 'error') refusals.push(status.error.subject);
    })();
    for (const subject of ['signal.input.any', 'live.a.log', 'live.a.output']) runner.publish(subject, '[]');
    for (const subject of ['live.>', 'inbox.gateway.>']) runner.subscribe(subject, { callback() {} });
    await until('the refusals', () => refusals.length >= 4);
    await runner.close();
    await collecting;
    expect(refusals).toEqual(['signal.input.any', 'live.a.log', 'live.>', 'inbox.gateway.>']);
  });

  test('and no server lets a stranger in', async () => {
    const { MUSTER_REDIS_URL, MUSTER_DATABASE_URL } = settingsOf('scheduler');
    await expect(query(MUSTER_DATABASE_URL.replace(/:\w+@/, ':wrong@'), 'select')).rejects.toThrow(
      /password authentication/,
    );
    await expect(connect({ servers: new URL(settingsOf('ledger').MUSTER_NATS_URL).host })).rejects.toThrow(
      /authorization/i,
    );
    const redis = net.connect(Number(new URL(MUSTER_REDIS_URL).port), '127.0.0.1').end('PING\r\n');
    expect(Buffer.concat(await redis.toArray()).toString()).toMatch(/NOAUTH/);
  });
});

test('a taken port and a data folder in use are named, and the running Muster is not disturbed', async () => {
  const port = await muster(['up', '--port', String(stack.port), '--data-dir', join(stack.scratch, 'other')]);
  expect(port).toMatchObject({ code: 1, stderr: expect.stringContaining(`Port ${stack.port} is already in use`) });
  const folder = await muster(['up', '--port', String(await freePort()), '--data-dir', stack.dataDir]);
  expect(folder).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`in use by another Muster (process ${stack.run.pid})`),
  });
  expect((await (await openSession(stack, [])).run()).status).toBe('completed');
});

test.each([6000, 10_080])('port %i, which browsers refuse, is refused before anything starts', async (port) => {
  const dataDir = join(stack.scratch, `port ${port}`);
  const { code, stderr } = await muster(['up', '--port', String(port), '--data-dir', dataDir]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`refuse to connect to port ${port}`)]);
  expect(fs.globSync('servers/*', { cwd: dataDir })).toEqual([]);
});

test('a database that cannot be reached is named, and nothing is left running', async () => {
  const dataDir = join(stack.scratch, 'unreachable');
  const env = { MUSTER_DATABASE_URL: stack.run.databaseUrl.replace(/:\w+@/, ':wrong@') };
  const { code, stderr } = await muster(['up', '--port', String(await freePort()), '--data-dir', dataDir], { env });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/MUSTER_DATABASE_URL: password authentication failed/)]);
  expect(fs.existsSync(join(dataDir, 'run.json'))).toBe(false);
});

test('a named Postgres and Redis replace the private ones, and --host and --public-url are used', async () => {
  await query(stack.run.databaseUrl, 'create database named');
  const env = {
    MUSTER_DATABASE_URL: stack.run.databaseUrl.replace(/postgres$/, 'named'),
    MUSTER_REDIS_URL: `${settingsOf('scheduler').MUSTER_REDIS_URL}/1`,
  };
  const other = new Stack({
    ownServers: true,
    env,
    args: ['--host', '127.0.0.2', '--public-url', 'https://muster.example.com/'],
  });
  try {
    await other.start();
    expect(other.run.processes.map(({ name }) => name).sort()).toEqual([...SERVICES, 'nats'].sort());
    expect(other.run.url).toBe('https://muster.example.com');
    await expect(fetch(`${other.url}/readyz`)).rejects.toThrow();
    expect((await muster(['user', 'add', 'someone', '--data-dir', other.dataDir])).code).toBe(0);
    expect(await query(env.MUSTER_DATABASE_URL, 'select name from users order by id')).toEqual([
      { name: 'admin' },
      { name: 'someone' },
    ]);
  } finally {
    await other.close();
  }
});

test('the scheduler expires old idempotency keys and stray blobs, also after Redis has lost everything', async () => {
  for (const idempotencyKey of ['old', 'new'])
    await stack.admin.call(routes.createWorkspace, { body: { name: 'w' }, idempotencyKey });
  await query(
    stack.run.databaseUrl,
    "update idempotency_keys set created_at = now() - interval '25 hours' where key = 'old'",
  );
  const blob = join(stack.dataDir, 'blobs/transit/stray');
  fs.mkdirSync(join(blob, '..'), { recursive: true });
  fs.writeFileSync(blob, '');
  fs.utimesSync(blob, 0, 0);

  stack.signal('redis', 'SIGKILL');
  const keys = () => query(stack.run.databaseUrl, 'select key from idempotency_keys');
  await until('both jobs', async () => (await keys()).length < 2 && !fs.existsSync(blob));
  expect(await keys()).toEqual([{ key: 'new' }]);
});

test.each(['SIGTERM', 'SIGKILL'])(
  'after %s nothing is left running, and the next start has everything',
  async (signal) => {
    const s = await openSession(stack, [say('One.'), call('bash', { command: 'cat kept' })], {
      provider: { apiKey: 'sk-kept' },
    });
    await s.put('kept', 'a file');
    await s.run();
    const busy = await openSession(stack, [
      call('bash', { command: 'touch began; sleep 600', run_in_background: true }),
    ]);
    await busy.run();
    await until('the background process', async () => (await busy.file('began')) !== null);
    const pids = descendantsOf(stack.run.pid);
    expect(pids.map((pid) => isAlive(pid) && fs.readFileSync(`/proc/${pid}/comm`, 'utf8'))).toContain('bwrap\n');
    stack.launcher.child.kill(signal);
    expect(await stack.launcher.exited).toBe(signal === 'SIGTERM' ? 0 : null);
    await allEnd(pids);

    await stack.start();
    expect(await s.results()).toMatchObject([{ status: 'ok', text: 'a file\n[exit code 0]' }]);
    expect(s.requests[1].headers.authorization).toBe('Bearer sk-kept');
    expect(await s.ledger()).toHaveLength(3);
  },
);

test('the next start stops what a killed launcher left, and no process that has since got the same id', async () => {
  const { pid, processes } = JSON.parse(fs.readFileSync(join(stack.dataDir, 'run.json'), 'utf8'));
  const paused = ['postgres', 'gateway'].flatMap((name) => stack.signal(name, 'SIGSTOP'));
  const pids = descendantsOf(pid);
  const bystander = spawn('sleep', ['600']);
  try {
    process.kill(pid, 'SIGKILL');
    await until('the launcher to end', () => !isAlive(pid));
    expect(paused.every(isAlive)).toBe(true);
    const run = JSON.parse(fs.readFileSync(join(stack.dataDir, 'run.json'), 'utf8'));
    const reused = { name: 'nats', pid: bystander.pid, identity: processes[0].identity.replace(/^\d+/, bystander.pid) };
    fs.writeFileSync(join(stack.dataDir, 'run.json'), JSON.stringify({ ...run, processes: [...processes, reused] }));

    // This start is killed too, before its services are ready.
    const next = new CliRun(['up', '--port', String(stack.port), '--data-dir', stack.dataDir]);
    await until('its services', () => {
      if (next.child.exitCode !== null) throw new Error(next.stderr);
      return stack.run.pid === next.child.pid && stack.pids('ledger').length;
    });
    const [gateway] = stack.pids('gateway');
    await until('the gateway to be Node', () => fs.readlinkSync(`/proc/${gateway}/exe`) === process.execPath);
    const starting = descendantsOf(next.child.pid);
    next.child.kill('SIGKILL');
    await allEnd([...pids, ...starting]);
    expect(next.stderr).toMatch(/left running: postgres/);
    expect(isAlive(bystander.pid)).toBe(true);
  } finally {
    bystander.kill();
    for (const left of paused.filter(isAlive)) process.kill(left, 'SIGCONT');
  }
});

test('killing the process that handed over to its own Node stops the launcher', async () => {
  // Another path is another Node to it.
  const node = join(stack.scratch, 'node');
  fs.copyFileSync(process.execPath, node, fs.constants.COPYFILE_FICLONE);
  const bin = fileURLToPath(new URL('../../bin/muster.js', import.meta.url));
  const earlier = stack.run.pid;
  const args = [bin, 'up', '--port', String(stack.port), '--data-dir', stack.dataDir];
  const { PATH, HOME, XDG_CACHE_HOME, MUSTER_CACHE_DIR } = process.env;
  const env = { PATH, HOME, XDG_CACHE_HOME, MUSTER_CACHE_DIR };
  const wrapper = spawn(node, args, { env, stdio: 'ignore' });
  const { pid } = await until('its servers', () => stack.run.pid !== earlier && stack.run);
  try {
    expect(pid).not.toBe(wrapper.pid);
    const pids = descendantsOf(wrapper.pid);
    wrapper.kill('SIGKILL');
    await allEnd(pids);
    expect(fs.existsSync(join(stack.dataDir, 'run.json'))).toBe(false);
  } finally {
    if (isAlive(pid)) process.kill(pid);
  }
});
