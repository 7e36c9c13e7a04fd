import { BlobStore, BucketStore, FileSecretStore, TransitBlobs } from '@muster/blobs';
import { Bus, Envelopes, fileSecretNotices, RunnerClient } from '@muster/bus';
import type { Route } from '@muster/contracts';
import type { SealedColumn } from '@muster/db';
import { cookieSuffixOf, Db, Placements, Policies, Sealer } from '@muster/db';
import type { Logger } from '@muster/service-kit';
import {
  AddressGuardModule,
  factory,
  LOGGER,
  NatsModule,
  onStart,
  provide,
  repeating,
  token,
} from '@muster/service-kit';
import { BlobsModule, DatabaseModule, SealerModule, waitForDatabase } from '@muster/service-kit/database';
import { leadershipOf } from '@muster/service-kit/leadership';
import type { DynamicModule } from '@nestjs/common';
import { Global, Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { CommandSources } from './command-sources.ts';
import { HealthController } from './health/health.controller.ts';
import { AuditLog } from './http/audit-log.ts';
import { Idempotency } from './http/idempotency.ts';
import { OtherOrigins } from './http/other-origins.ts';
import { ErrorFormats, ProblemFilter } from './http/problems.ts';
import { RouteGuard } from './http/route.guard.ts';
import { ROUTES } from './http/routes.ts';
import { HttpSettings } from './http/settings.ts';
import { Site } from './http/site.ts';
import { watchGauges } from './metrics.ts';
import { PolicyChanges } from './policy-changes.ts';
import { ScheduleAccess } from './schedule-access.ts';
import { RightsWatch } from './streams/rights-watch.ts';
import { RunnerStreams } from './streams/runner-streams.ts';
import { Sockets } from './streams/sockets.ts';
import { Streams } from './streams/streams.ts';
import { WorkingCopies } from './working-copies.ts';

const TICK_MS = 2000;
const BUCKET_MS = 8000;

const SEALED_COLUMNS = token<readonly SealedColumn[]>('sealed columns');

async function loadPolicies(
  db: Db,
  sealer: Sealer,
  columns: readonly SealedColumn[],
  store: BlobStore,
  bus: Bus,
  logger: Logger,
): Promise<Policies> {
  const fileSecrets = new FileSecretStore(store, fileSecretNotices(bus, 'gateway')).follow();
  const policies = new Policies(db, sealer, columns, fileSecrets, process.env);
  await waitForDatabase(logger, () => policies.masker({}));
  return policies;
}

const loadSite = async (db: Db, settings: HttpSettings, logger: Logger): Promise<Site> =>
  new Site(settings.MUSTER_PUBLIC_URL, await waitForDatabase(logger, () => cookieSuffixOf(db)));

const shared = [
  leadershipOf('gateway'),
  factory(Policies, [Db, Sealer, SEALED_COLUMNS, BlobStore, Bus, LOGGER], loadPolicies),
  // On a new database, the cookies' suffix is there only once the sealer has recorded its key.
  factory(Site, [Db, HttpSettings, LOGGER, Sealer], loadSite),
  factory(
    RunnerClient,
    [Bus, Envelopes, Db, BlobStore],
    (bus, envelopes, db, blobs) => new RunnerClient(bus, envelopes, new Placements(db), blobs.bucketUrl),
  ),
  provide(PolicyChanges, [Bus, Policies]),
  provide(Idempotency, [Db, Sealer]),
  provide(Streams, [Db, Bus, LOGGER, Policies]),
  provide(WorkingCopies, [Db, RunnerClient, Envelopes, Sealer, TransitBlobs]),
  provide(RunnerStreams, [Bus, WorkingCopies]),
  provide(RightsWatch, [Db, Bus]),
  provide(Sockets, [RightsWatch]),
  CommandSources,
  AuditLog,
  ErrorFormats,
  OtherOrigins,
  ScheduleAccess,
];

/** What every feature's controllers may inject, and the guard in front of them all. */
@Global()
@Module({
  imports: [DatabaseModule.forRoot('fail'), BlobsModule, NatsModule, AddressGuardModule],
  controllers: [HealthController],
  providers: [
    ...shared,
    HttpSettings,
    { provide: APP_GUARD, useClass: RouteGuard },
    provide(ProblemFilter, [LOGGER, ErrorFormats]),
    onStart([Db, Streams], watchGauges),
    onStart([BlobStore], (store) => store instanceof BucketStore && store.giveUpAfter(BUCKET_MS)),
    repeating({ name: 'checking streams', pauseMs: TICK_MS }, [Streams], (streams) => streams.tick()),
    repeating({ name: 'checking rights', pauseMs: TICK_MS }, [RightsWatch], (rights) => rights.tick()),
  ],
  exports: shared,
})
export class GatewayKitModule {
  static forRoot(routes: Record<string, Route>, sealedColumns: readonly SealedColumn[]): DynamicModule {
    return {
      module: GatewayKitModule,
      imports: [SealerModule.forRoot(sealedColumns)],
      providers: [
        { provide: ROUTES, useValue: routes },
        { provide: SEALED_COLUMNS, useValue: sealedColumns },
      ],
      exports: [ROUTES],
    };
  }
}
