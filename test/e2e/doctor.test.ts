import fs from 'node:fs';
import { join } from 'node:path';
import { SERVICES } from '@muster/api';
import { addScriptedProvider, muster, refuse, say } from '@muster/testkit';
import { query, useStack } from '../support.ts';

const stack = useStack({ ownServers: true });

async function doctor(args = [], env = {}) {
  const { code, stdout } = await muster(
    ['doctor', '--json', '--data-dir', stack.dataDir, '--port', String(stack.port), ...args],
    { env },
  );
  const { ok, checks } = JSON.parse(stdout);
  for (const { status, remedy } of checks) expect(Boolean(remedy)).toBe(status !== 'ok');
  // How full its disk is, and whether it has a proxy or a browser, is this machine's affair.
  const having = (wanted) =>
    checks.filter(({ check, status }) => status === wanted && !['disk', 'proxy', 'browser'].includes(check));
  const said = (status) => Object.fromEntries(having(status).map(({ check, detail }) => [check, detail]));
  expect(code).toBe(ok ? 0 : 1);
  return { code, stdout, ok: said('ok'), warning: said('warning'), failed: said('failed') };
}

const calling = ({ tools }) => say({ call: tools[0].function.name, args: {} });

test('a Muster that runs well passes every check', async () => {
  await addScriptedProvider(stack, calling, { provider: { id: 'good', apiKey: 'sk-good' } });
  const found = await doctor();
  expect(found).toMatchObject({ code: 0, ok: { postgres: expect.stringMatching(/^Postgres \d+\.\d+ answers/) } });
  expect(Object.keys(found.ok)).toEqual([
    'launcher',
    'postgres',
    'migrations',
    'redis',
    'nats',
    ...SERVICES,
    'readiness',
    'sandbox',
    'provider good',
  ]);
  expect(found.stdout).not.toContain(new URL(stack.run.databaseUrl).password);
});

test('a provider that refuses its key fails, with the remedy, unless providers are left out', async () => {
  const { requests } = await addScriptedProvider(stack, () => refuse(401, 'Bad key'), { provider: { id: 'bad' } });
  const env = { MUSTER_TOKEN: stack.token };
  expect(await muster(['doctor', '--url', stack.url, '--no-providers'], { env })).toMatchObject({ code: 0 });
  expect(requests).toEqual([]);
  const { code, stdout } = await muster(['doctor', '--url', stack.url], { env });
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/^failed +provider bad .*Bad key.*\n +→ .*muster provider set bad/m),
  ]);
});

test('a service and a server that hang are named', async () => {
  const paused = ['ledger', 'redis'].flatMap((name) => stack.signal(name, 'SIGSTOP'));
  try {
    const hangs = expect.stringContaining('no answer');
    expect((await doctor(['--no-providers'])).failed).toEqual({ ledger: hangs, redis: hangs });
  } finally {
    for (const pid of paused) process.kill(pid, 'SIGCONT');
  }
});

test('of a Muster that is stopped, it names all that is in the way of a start', async () => {
  await query(stack.run.databaseUrl, "insert into muster_migrations values ('9999-future', 'now')");
  await stack.stop();
  const { failed, warning } = await doctor(['--port', new URL(stack.model.add([]).baseUrl).port], {
    MUSTER_SECRET_KEY: 'another key'.repeat(4),
    MUSTER_NATS_URL: `nats://127.0.0.1:${stack.port}`,
    MUSTER_BWRAP: join(stack.scratch, 'no-bwrap'),
  });
  expect(warning.launcher).toMatch(/is not running/);
  expect(failed).toEqual({
    port: expect.any(String),
    migrations: expect.stringContaining('9999-future'),
    'encryption key': expect.stringContaining('not the one that the database was sealed with'),
    nats: expect.stringMatching(/refused/i),
    sandbox: expect.any(String),
  });
  expect(fs.existsSync(join(stack.dataDir, 'servers/postgres/data/postmaster.pid'))).toBe(false);
});

test('a folder that a newer Muster has migrated is not started', async () => {
  expect(await muster(['up', '--port', String(stack.port), '--data-dir', stack.dataDir])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/newer Muster has applied 9999-future/),
  });
});
