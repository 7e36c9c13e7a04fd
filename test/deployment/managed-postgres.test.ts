import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { CliRun, freePort, muster, START_MS, until } from '@muster/testkit';
import { TestDatabase } from '@muster/testkit/database';
import pg from 'pg';
import { query } from '../support.ts';

const database = new TestDatabase();
const scratch = fs.mkdtempSync(join(tmpdir(), 'muster-test-'));
// Roles belong to the server, which other tests use too.
const suffix = randomBytes(4).toString('hex');
const role = (name) => `${name}-${suffix}`;
const urlOf = (name) => Object.assign(new URL(database.url), { username: role(name), password: 'p%40ss' }).href;
const SERVICES = ['gateway', 'agent_worker', 'scheduler', 'ledger'];
const settings = () => ({
  MUSTER_DATA_DIR: join(scratch, 'none'),
  MUSTER_DATABASE_URL: urlOf('owner'),
  ...Object.fromEntries(SERVICES.map((name) => [`MUSTER_${name.toUpperCase()}_DATABASE_URL`, urlOf(name)])),
});
const run = (args, env) => muster(args, { env: { ...settings(), ...env } });
let provider;

beforeAll(async () => {
  await database.create('template0');
  const name = new URL(database.url).pathname.slice(1);
  await query(
    database.url,
    `create role "${role('owner')}" login password 'p@ss';
    alter database ${name} owner to "${role('owner')}";
    revoke all on database ${name} from public;
    revoke all on schema public from public;
    create extension pg_buffercache`,
  );
  // As a provider's own connection, it stays throughout.
  provider = new pg.Client(database.url);
  await provider.connect();
}, START_MS);

afterAll(async () => {
  await provider?.end();
  await database.drop();
  fs.rmSync(scratch, { recursive: true });
});

test("an owner that may not create roles is told so, and one that may gives each service's role its grants", async () => {
  expect(await run(['migrate'], { MUSTER_LEDGER_DATABASE_URL: 'ledger' })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('MUSTER_LEDGER_DATABASE_URL must be a URL'),
  });
  expect(await run(['migrate'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/may not create.*CREATEROLE/),
  });
  await provider.query(`alter role "${role('owner')}" createrole`);
  expect(await run(['migrate'])).toMatchObject({ code: 0, stdout: expect.stringContaining(role('agent_worker')) });
  expect(await query(urlOf('gateway'), 'select from tokens')).toEqual([]);
  await expect(query(urlOf('ledger'), 'select from tokens')).rejects.toThrow('permission denied');
  await provider.query(`alter role "${role('owner')}" nocreaterole`);
});

test("Compose's steps use that database, with roles that exist", async () => {
  const dir = join(scratch, 'compose');
  for (const step of ['secrets', 'migrate']) expect(await run(['compose', step, dir])).toMatchObject({ code: 0 });
  expect(parseEnv(fs.readFileSync(join(dir, 'ledger/settings'), 'utf8')).MUSTER_DATABASE_URL).toBe(urlOf('ledger'));
  expect(await query(urlOf('gateway'), 'select name from users')).toEqual([{ name: 'admin' }]);
});

const key = { MUSTER_SECRET_KEY: 'a new key'.repeat(4) };

test('the key is rotated, and the doctor tells the owner from a service', async () => {
  const MUSTER_OLD_SECRET_KEY = fs.readFileSync(join(scratch, 'compose/setup/secret-key'), 'utf8').trim();
  expect(await run(['rotate-key'], { ...key, MUSTER_OLD_SECRET_KEY })).toMatchObject({ code: 0, stderr: '' });
  const examine = async (env) => {
    const { stdout } = await run(['doctor', '--json', '--port', String(await freePort())], { ...key, ...env });
    const checks = JSON.parse(stdout).checks.filter(({ check }) => /postgres|migrations|key/.test(check));
    return Object.fromEntries(checks.map(({ check, status }) => [check, status]));
  };
  expect(await examine()).toEqual({ postgres: 'ok', migrations: 'ok', 'encryption key': 'ok' });
  expect(await examine({ MUSTER_DATABASE_URL: urlOf('ledger') })).toMatchObject({ 'postgres role': 'warning' });
});

test('a service that a newer migration has passed by exits', async () => {
  // It waits for NATS, and checks in meanwhile.
  const env = { MUSTER_DATABASE_URL: urlOf('ledger'), MUSTER_NATS_URL: `nats://127.0.0.1:${await freePort()}` };
  const ledger = new CliRun(['serve', 'ledger'], { env });
  try {
    await until('its check-in', async () => (await provider.query('select from running_services')).rowCount);
    await provider.query("insert into muster_migrations values ('9999-future', 'now')");
    expect([await ledger.exited, ledger.stderr]).toEqual([1, expect.stringContaining('newer Muster has migrated')]);
  } finally {
    ledger.child.kill('SIGKILL');
  }
});
