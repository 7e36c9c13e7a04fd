import { BlobStore, FileSecretStore, SavedFolders } from '@muster/blobs';
import { Bus, Envelopes, fileSecretNotices, LiveText, RunnerClient, subjects } from '@muster/bus';
import type { SealedColumn } from '@muster/db';
import { Db, GroupCommit, Placements, Policies, Sealer } from '@muster/db';
import { Http, Pacer } from '@muster/providers';
import {
  count,
  DrainSettings,
  dieIfStuck,
  factory,
  LOGGER,
  onStart,
  provide,
  ServiceContext,
  Settings,
  Tracing,
} from '@muster/service-kit';
import { leadershipOf, repeatingInLeader } from '@muster/service-kit/leadership';
import type { DynamicModule, Type } from '@nestjs/common';
import { Global, Module } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import { CrashLoopQuarantine } from './crash-loop-quarantine.ts';
import { BudgetGate } from './models/budget-gate.ts';
import { ProviderGate } from './models/provider-gate.ts';
import { PingController } from './ping.controller.ts';
import { noticeEndedProcesses } from './runners/process-ends.ts';
import { Draining, WorkerServices } from './services.ts';
import { codeVersion } from './session/code-version.ts';
import { SessionLoader } from './session/loader.ts';
import { TextFilters } from './text-filters.ts';
import { Worker } from './worker.ts';
import type { BuiltInTools, WorkerFeature } from './worker-feature.ts';

class WorkerSettings extends Settings({ MUSTER_WORKER_SESSIONS: count(1000, 100_000) }) {}

interface WorkerLists {
  /** The loop asks them in this order. */
  features: Type<WorkerFeature>[];
  tools: BuiltInTools;
  sealedColumns: readonly SealedColumn[];
}

const PROCESSES_MS = 1000;
const RETIRING_MS = 2000;

const SHARED = [
  Draining,
  leadershipOf('agent-worker'),
  TextFilters,
  CrashLoopQuarantine,
  provide(BudgetGate, [Db]),
  provide(GroupCommit, [Db]),
  factory(SessionLoader, [Db, LOGGER], (db, logger) => new SessionLoader(db, logger, codeVersion())),
  provide(ProviderGate, [Db, Bus]),
  factory(LiveText, [Bus], (bus) => new LiveText(bus, subjects.log)),
  factory(
    RunnerClient,
    [Bus, Envelopes, Db, BlobStore],
    (bus, envelopes, db, blobs) => new RunnerClient(bus, envelopes, new Placements(db), blobs.bucketUrl),
  ),
  factory(Http, [ServiceContext, LiveText], (context, live) => {
    const http = new Http(undefined, new Pacer(() => live.flushAll()));
    context.onStop(() => http.close());
    return http;
  }),
  provide(WorkerServices, [
    Db,
    Sealer,
    Policies,
    Bus,
    RunnerClient,
    SavedFolders,
    Http,
    ProviderGate,
    BudgetGate,
    GroupCommit,
    SessionLoader,
    LiveText,
    CrashLoopQuarantine,
    LOGGER,
    Tracing,
  ]),
];

/** Claims sessions and runs their loops, and offers features what they build on. */
@Global()
@Module({
  controllers: [PingController],
  providers: [
    ...SHARED,
    repeatingInLeader({ name: 'retiring dead runners', pauseMs: RETIRING_MS }, [RunnerClient], (runners) =>
      runners.retireDead(),
    ),
    repeatingInLeader(
      { name: 'looking at background processes', pauseMs: PROCESSES_MS },
      [WorkerServices, Draining],
      (services, { signal }) => noticeEndedProcesses(services, signal),
    ),
  ],
  exports: SHARED,
})
export class WorkerModule {
  static forRoot({ features, tools, sealedColumns }: WorkerLists): DynamicModule {
    const policies = factory(Policies, [Db, Sealer, Bus, BlobStore], (db, sealer, bus, store) => {
      const fileSecrets = new FileSecretStore(store, fileSecretNotices(bus, 'agent-worker')).follow();
      const made = new Policies(db, sealer, sealedColumns, fileSecrets, process.env);
      bus.subscribe(subjects.policyChanged, () => made.forget());
      return made;
    });
    const start = onStart(
      [ServiceContext, WorkerServices, Draining, ModuleRef, WorkerSettings, DrainSettings],
      async (context, services, draining, modules, { MUSTER_WORKER_SESSIONS }, { MUSTER_DRAIN_SECONDS }) => {
        const instances = features.map((feature) => modules.get(feature, { strict: false }));
        const worker = new Worker(services, instances, tools, draining, MUSTER_WORKER_SESSIONS);
        dieIfStuck(context.service);
        await worker.start();
        context.onStop(() => worker.stop(MUSTER_DRAIN_SECONDS * 1000), 'drain');
      },
    );
    return {
      module: WorkerModule,
      imports: features,
      providers: [WorkerSettings, DrainSettings, policies, start],
      exports: [Policies],
    };
  }
}
