import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { BlobStore, BlobStoreError, SavedFolders } from '@muster/blobs';
import { Bus, savedFileNotices } from '@muster/bus';
import { messageOf } from '@muster/contracts';
import {
  CHECK_IN_MS,
  checkIn,
  checkOut,
  Db,
  isDatabaseAway,
  isNotPermitted,
  MIGRATION_NAMES,
  migrate,
  openDatabase,
  requireBlobStore,
  requireDatabaseKey,
  requireFinishedRestore,
  type SealedColumn,
  Sealer,
  type WhenStalled,
} from '@muster/db';
import { type DynamicModule, Global, Module } from '@nestjs/common';
import { BlobStoreModule } from './blobs.module.ts';
import { ServiceContext } from './context.ts';
import { LOGGER, type Logger } from './logger.ts';
import { factory } from './providers.ts';
import { repeat } from './repeat.ts';
import { SETTINGS, Settings } from './settings.ts';
import { waitFor } from './wait-for.ts';

class DatabaseSettings extends Settings(SETTINGS.database) {}
class SecretKeySettings extends Settings(SETTINGS.secretKey) {}

/** For queries during a service's start, at any point of which Postgres may go away again. */
export const waitForDatabase = <Result>(logger: Logger, work: () => Promise<Result>): Promise<Result> =>
  waitFor(logger, 'Postgres', work, isDatabaseAway);

const NEWER_SCHEMA = 'A newer Muster has migrated the database. Update this one.';

/** A service works only on its own schema, and no newer Muster changes that while the service checks in. */
async function joinDatabase(context: ServiceContext, db: Db): Promise<void> {
  const { service, logger } = context;
  const self = { id: randomUUID(), service, host: hostname() };
  const isOwnSchema = (): Promise<boolean> => checkIn(db, self, MIGRATION_NAMES.at(-1) ?? '');
  async function join(): Promise<void> {
    try {
      await requireFinishedRestore(db);
      await migrate(db, { onWait: (why) => logger.warn(`waiting: ${why}`) });
      if (!(await isOwnSchema())) throw new Error(NEWER_SCHEMA);
    } catch (error) {
      if (error instanceof Error && isNotPermitted(error))
        error.message = `${messageOf(error)}. Run \`muster migrate\`, which migrates the database and gives this role its grants.`;
      throw error;
    }
  }
  // The database's owner may be about to do what this role may not.
  await waitFor(logger, 'Postgres', join, (error) => isDatabaseAway(error) || isNotPermitted(error));

  const stop = repeat(logger, 'checking in', CHECK_IN_MS, async () => {
    if (await isOwnSchema()) return;
    // It was paused or cut off for so long that it passed for stopped. A drain would go on writing.
    console.error(`${service} stops: ${NEWER_SCHEMA}`);
    process.exit(1);
  });
  context.onStop(() => stop().then(() => checkOut(db, self)), 'release');
}

async function connect(context: ServiceContext, settings: DatabaseSettings, whenStalled?: WhenStalled): Promise<Db> {
  const { logger } = context;
  const onError = (error: Error): void => logger.debug(`Postgres: ${error.message}`);
  const db = openDatabase(settings.MUSTER_DATABASE_URL, onError, whenStalled);
  context.onStop(() => db.destroy(), 'release');
  await joinDatabase(context, db);
  return db;
}

/** With a wrong key a service would look ready, fail at every secret, and seal new ones that the others cannot open. */
async function createSealer(
  logger: Logger,
  settings: SecretKeySettings,
  db: Db,
  columns: readonly SealedColumn[],
): Promise<Sealer> {
  const sealer = new Sealer(settings.MUSTER_SECRET_KEY);
  // To record the first key, a service reads every sealed column, which only a gateway's role may. The others wait for one.
  const isTransient = (error: unknown): boolean => isDatabaseAway(error) || isNotPermitted(error);
  await waitFor(logger, 'Postgres', () => requireDatabaseKey(db, sealer, columns), isTransient);
  return sealer;
}

/** Opens the pool, on a schema that is up to date. */
@Global()
@Module({})
export class DatabaseModule {
  static forRoot(whenStalled?: WhenStalled): DynamicModule {
    return {
      module: DatabaseModule,
      providers: [
        DatabaseSettings,
        factory<Db, [typeof ServiceContext, typeof DatabaseSettings]>(
          Db,
          [ServiceContext, DatabaseSettings],
          (context, settings) => connect(context, settings, whenStalled),
        ),
      ],
      exports: [Db],
    };
  }
}

@Global()
@Module({})
export class SealerModule {
  /** `columns` is the list `SEALED_COLUMNS`. */
  static forRoot(columns: readonly SealedColumn[]): DynamicModule {
    return {
      module: SealerModule,
      providers: [
        SecretKeySettings,
        factory(Sealer, [LOGGER, SecretKeySettings, Db], (logger, settings, db) =>
          createSealer(logger, settings, db, columns),
        ),
      ],
      exports: [Sealer],
    };
  }
}

/** With another store than the database's, a service would show sessions without their files. */
async function openSavedFolders(logger: Logger, db: Db, store: BlobStore, bus?: Bus): Promise<SavedFolders> {
  const isAway = (error: unknown): boolean => error instanceof BlobStoreError || isDatabaseAway(error);
  await waitFor(logger, 'the blob store', () => requireBlobStore(db, store), isAway);
  return new SavedFolders(store, bus && savedFileNotices(bus));
}

/** The blob store, for a service that has the database. */
@Global()
@Module({
  imports: [BlobStoreModule],
  providers: [
    {
      provide: SavedFolders,
      inject: [LOGGER, Db, BlobStore, { token: Bus, optional: true }],
      useFactory: openSavedFolders,
    },
  ],
  exports: [SavedFolders],
})
export class BlobsModule {}
