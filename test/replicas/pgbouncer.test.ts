import { routes } from '@muster/api';
import { atomically, isBehindPooler, lockName, migrate, openDatabase } from '@muster/db';
import { call, latch, muster, openSession, START_MS, Stack, say, until } from '@muster/testkit';
import { TestDatabase } from '@muster/testkit/database';
import { skipFileIf, whyMissing } from '../skipping.ts';
import { query } from '../support.ts';
import { obtainPgBouncer, startPgBouncer } from './pgbouncer.ts';

skipFileIf(await whyMissing(obtainPgBouncer()));

const database = new TestDatabase();
const opened = [];
let pooler;

function connect(idleInTransactionMs = 120_000) {
  opened.push(openDatabase(pooler.url, () => {}, 'wait', { connectMs: 120_000, idleInTransactionMs }));
  return opened.at(-1);
}

beforeAll(async () => {
  await database.create('template0');
  pooler = await startPgBouncer(database.url, 8);
}, START_MS);

afterAll(async () => {
  await Promise.all(opened.map((db) => db.destroy()));
  await pooler?.close();
  await database.drop();
});

test('a pooler is told from Postgres itself', async () => {
  expect([await isBehindPooler(connect()), await isBehindPooler(database.db)]).toEqual([true, false]);
});

test('replicas that start together migrate once, and leave no lock', async () => {
  await Promise.all(Array.from({ length: 6 }, () => migrate(connect())));
  expect(await database.query('select count(*) from settings')).toEqual([{ count: 1 }]);
  const locks = `select from pg_locks join pg_database d on d.oid = database
    where locktype = 'advisory' and datname = current_database()`;
  expect(await database.query(locks)).toEqual([]);
});

test('a process that stalls inside a transaction loses its locks', async () => {
  const [locked, goOn] = [latch(), latch()];
  const stalled = atomically(connect(2000), async (tx) => {
    await lockName(tx, 'a name').finally(locked.open);
    await goOn.opened;
  });
  await locked.opened;
  await atomically(connect(), (tx) => lockName(tx, 'a name'));
  goOn.open();
  await expect(stalled).rejects.toThrow();
});

describe('a Muster behind it', () => {
  const modelFields = { prices: { input: '1', output: '1' } };
  let stack;
  beforeAll(async () => {
    stack = new Stack({ ownServers: true, env: { MUSTER_DATABASE_URL: pooler.url } });
    await stack.start();
  }, START_MS);
  afterAll(() => stack?.close());

  test('runs turns side by side under a budget, and leaves nothing in the sessions of Postgres', async () => {
    await stack.admin.call(routes.createBudget, { body: { period: 'total', limitUsd: '1000' } });
    const script = [call('bash', { command: 'echo x' }), say('Over.')];
    const sessions = await Promise.all([1, 2, 3, 4].map(() => openSession(stack, script, { modelFields })));
    const turns = await Promise.all(sessions.map((s) => s.run()));
    expect(turns.map(({ text }) => text)).toEqual(Array(4).fill('Over.'));
    expect(stack.launcher.stdout).not.toMatch(/"level":"error"|is failing/);
    // PgBouncer itself sets the application's name, for each client anew.
    const left = `select name from pg_prepared_statements
      union all select name from pg_settings where source = 'session' and name <> 'application_name'`;
    for (let n = 0; n < 8; n++) expect(await query(pooler.url, left)).toEqual([]);
  });

  test("takes a killed worker's turn over without its lease having run out", async () => {
    const s = await openSession(stack, (_, n) => (n ? say('Whole.') : say('Half', latch())), { modelFields });
    const turn = await s.send();
    await until('the request', () => s.requests.length);
    // Its lease can never run out.
    await database.query(`
      create function unsteady() returns trigger language plpgsql as 'begin new.steady_since = now(); return new; end';
      create trigger unsteady before update on workers for each row execute function unsteady()`);
    await stack.restart('agent-worker');
    expect((await s.ended(turn)).text).toBe('Whole.');
  });

  test("is backed up only through Postgres itself, since pg_dump would change the pooler's sessions", async () => {
    const backUp = (env) => muster(['backup', stack.folder(), '--data-dir', stack.dataDir], { env });
    expect(await backUp()).toMatchObject({ code: 1, stderr: expect.stringMatching(/pooler.*MUSTER_DATABASE_URL/) });
    expect(await backUp({ MUSTER_DATABASE_URL: database.url })).toMatchObject({ code: 0 });
  });
});
