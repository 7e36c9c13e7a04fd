import { type Db, isDatabaseAway, migrate, openDatabase, type WhenStalled } from '@muster/store';
import { type ServiceContext, waitFor } from './lifecycle.ts';

/** Opens the pool, on a schema that is up to date. */
export async function connectDatabase(
  context: ServiceContext<{ MUSTER_DATABASE_URL: string }>,
  whenStalled?: WhenStalled,
): Promise<Db> {
  const { settings, logger } = context;
  const db = openDatabase(
    settings.MUSTER_DATABASE_URL,
    (error) => logger.debug(`Postgres: ${error.message}`),
    whenStalled,
  );
  await waitFor(logger, 'Postgres', () => migrate(db), isDatabaseAway);
  context.onStop(() => db.destroy());
  return db;
}
