import { join } from 'node:path';
import { LiveText, RunnerClient, SavedFolders, subjects, TransitBlobs } from '@muster/bus';
import { Http, Pacer } from '@muster/providers';
import { connectNats, count, dieIfStuck, instances, runService, SETTINGS, serveRpc } from '@muster/service-kit';
import { connectDatabase } from '@muster/service-kit/database';
import { GroupCommit, Placements, Policies, Sealer } from '@muster/store';
import { z } from 'zod';
import { BudgetGate } from './models/budget-gate.ts';
import { ProviderGate } from './models/provider-gate.ts';
import { Probation } from './probation.ts';
import { WorkerController } from './worker.controller.ts';
import { Worker } from './worker.ts';

const Settings = z.object({
  ...SETTINGS.database,
  ...SETTINGS.nats,
  ...SETTINGS.secretKey,
  ...SETTINGS.dataDir,
  ...SETTINGS.drain,
  MUSTER_WORKER_SESSIONS: count(1000, 100_000),
});

await runService('agent-worker', Settings, async (context) => {
  const { settings, logger } = context;
  const db = await connectDatabase(context);
  const { bus, envelopes } = await connectNats(context, new TransitBlobs(join(settings.MUSTER_DATA_DIR, 'blobs')));
  const live = new LiveText(bus, subjects.log);
  const http = new Http(undefined, new Pacer(() => live.flushAll()));
  context.onStop(() => http.close());

  const sealer = new Sealer(settings.MUSTER_SECRET_KEY);
  const policies = new Policies(db, sealer, process.env);
  bus.subscribe(subjects.policyChanged, () => policies.forget());

  const services = {
    db,
    bus,
    logger,
    http,
    sealer,
    policies,
    tracing: context.tracing,
    budgets: new BudgetGate(db),
    probation: new Probation(),
    gate: new ProviderGate(db, bus),
    saved: new SavedFolders(settings.MUSTER_DATA_DIR),
    commits: new GroupCommit(db),
    live,
    runners: new RunnerClient(bus, envelopes, new Placements(db)),
  };
  const worker = new Worker(services, settings.MUSTER_WORKER_SESSIONS);
  dieIfStuck(context.service);
  await worker.start();
  context.onStop(() => worker.stop(settings.MUSTER_DRAIN_SECONDS * 1000));
  await serveRpc(context, bus, [WorkerController], instances(envelopes, worker, db, http, services.sealer));
});
