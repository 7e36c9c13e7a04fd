import { randomUUID } from 'node:crypto';
import { latch } from '@muster/testkit';
import { TestDatabase } from '@muster/testkit/database';
import { Migrator } from 'kysely/migration';
import pg from 'pg';
import { atomically } from '../src/database.ts';
import { appliedMigrations, MIGRATION_NAMES, migrate } from '../src/migrate.ts';
import { checkIn, checkOut, lockOutServices } from '../src/running-services.ts';

const RELEASED = MIGRATION_NAMES.slice(0, 12);
const LATEST = MIGRATION_NAMES.at(-1);
const gateway = { id: randomUUID(), service: 'gateway', host: 'a-host' };
const database = new TestDatabase();
afterEach(() => database.drop());

describe('on an empty database', () => {
  beforeEach(() => database.create('template0'), 600_000);

  test('replicas that start together migrate once', async () => {
    await Promise.all(Array.from({ length: 6 }, () => migrate(database.connect())));
    expect(await database.query('select count(*) from settings')).toEqual([{ count: 1 }]);
  });

  test('a migration waits for the services of 0.1.0 to stop, and they no longer find their migrations after it', async () => {
    const modules = await Promise.all(RELEASED.map((name) => import(`../src/migrations/${name}.ts`)));
    const getMigrations = async () => Object.fromEntries(RELEASED.map((name, at) => [name, modules[at]]));
    await new Migrator({ db: database.db.withoutPlugins(), provider: { getMigrations } }).migrateToLatest();
    const old = new pg.Client(database.url);
    await old.connect();
    await expect(migrate(database.connect(), { waitMs: 0 })).rejects.toThrow(/still using \(a connection of \w+\)/);
    expect((await old.query('select from kysely_migration')).rowCount).toBe(RELEASED.length);

    await migrate(database.db, { onWait: () => old.end() });
    expect(await appliedMigrations(database.db)).toEqual(MIGRATION_NAMES);
    const seen = await database.query('select name from kysely_migration order by name');
    expect(seen.map(({ name }) => name)).toEqual(MIGRATION_NAMES.slice(RELEASED.length));
  });
});

describe('on a migrated database', () => {
  beforeEach(() => database.create(), 600_000);
  const running = () => atomically(database.db, lockOutServices);

  test('a running service holds off a migration, and not a start that needs none', async () => {
    expect(await checkIn(database.as('gateway'), gateway, LATEST)).toBe(true);
    await migrate(database.as('ledger'), { waitMs: 0 });
    await database.query('delete from muster_migrations where name = $1', [LATEST]);
    await expect(migrate(database.db, { waitMs: 0 })).rejects.toThrow(/still using \(gateway on a-host\)/);
  });

  test('a service counts until it stops, or has been silent for its lease', async () => {
    await checkIn(database.as('gateway'), gateway, LATEST);
    await database.query("update running_services set seen_at = now() - interval '21 s'");
    expect(await running()).toEqual([]);
    await checkIn(database.as('gateway'), gateway, LATEST);
    expect(await running()).toEqual(['gateway on a-host']);
    await checkOut(database.as('gateway'), gateway);
    expect(await running()).toEqual([]);
  });

  test('a service that checks in or starts during a newer migration is turned away', async () => {
    const [locked, goOn] = [latch(), latch()];
    const newer = atomically(database.connect(), async (tx) => {
      await lockOutServices(tx).finally(locked.open);
      await goOn.opened;
      await tx.insertInto('musterMigrations').values({ name: '9999-future', timestamp: 'now' }).execute();
    });
    await locked.opened;
    const isAccepted = checkIn(database.as('gateway'), gateway, LATEST);
    const waiting = "select from pg_locks where not granted and relation = 'running_services'::regclass";
    while (!(await database.query(waiting)).length);
    goOn.open();
    await newer;
    expect([await isAccepted, await running()]).toEqual([false, []]);
    await expect(migrate(database.as('gateway'))).rejects.toThrow(/newer Muster has applied 9999-future/);
  });
});
