import { BlobStore } from '@muster/blobs';
import { Bus, RUNNER_BEAT_MS, subjects } from '@muster/bus';
import { tryEach } from '@muster/contracts';
import { factory, gauge, LOGGER, onStart, provide, repeating, ServiceContext } from '@muster/service-kit';
import { LanguageServers } from '@muster/tools';
import { GitGuards } from '@muster/workspace';
import { Module } from '@nestjs/common';
import { CallsModule } from './calls/calls.module.ts';
import { Calls } from './calls/calls.ts';
import { Commands } from './calls/commands.ts';
import { Executor } from './calls/executor.ts';
import { Clones } from './copies/clones.ts';
import { CopiesModule } from './copies/copies.module.ts';
import { Copies } from './copies/copies.ts';
import { Drain } from './drain.ts';
import { RunnerHooks } from './hooks.ts';
import { INCARNATION } from './incarnation.ts';
import { LeftoversController } from './leftovers.controller.ts';
import { Leftovers } from './leftovers.ts';
import { diskIdOf } from './placement/disk-id.ts';
import { Load } from './placement/load.ts';
import { PlacementController } from './placement/placement.controller.ts';
import { Retirements } from './retirements.ts';
import { RunnerController } from './runner.controller.ts';
import { SandboxModule } from './sandbox/sandbox.module.ts';
import { Shells } from './sandbox/shells.ts';
import { LocalSavedFiles } from './saved/local-saved-files.ts';
import { SavedOutputController } from './saved-output.controller.ts';
import { DATA_DIR, RunnerSettings } from './settings.ts';
import { SurroundingsReader } from './surroundings.ts';
import { UploadsController } from './uploads.controller.ts';
import { Uploads } from './uploads.ts';
import { WorkController } from './work.controller.ts';

const clearUp = repeating(
  { name: 'clearing up', pauseMs: 5 * 60_000 },
  [Calls, Commands, GitGuards, Copies, Uploads],
  async (calls, commands, guards, copies, uploads) => {
    calls.prune(Date.now());
    commands.prune(Date.now());
    await tryEach([() => guards.recover(), () => copies.clearUp(Date.now()), () => uploads.clearUp()], (job) => job());
  },
);

const beat = (bus: Bus, load: Load): void => bus.publish(subjects.runnerAlive, JSON.stringify(load.state));

/** It goes on while a stopping runner stores its copies, or those would be given away too early. */
const heartbeat = repeating(
  { name: 'the heartbeat', pauseMs: RUNNER_BEAT_MS, awaitOnStop: false },
  [Bus, Load],
  async (bus, load) => {
    try {
      load.measure();
    } finally {
      beat(bus, load);
    }
  },
);

const reportLoad = onStart([Load, LOGGER], (load, logger) => {
  logger.info({ runner: INCARNATION, disk: load.state.disk }, 'this runner');
  gauge('muster_runner_load', 'How much of its scarcest resource a runner uses, from 0 to 1', () => load.state.load);
});

const drainOnStop = onStart([ServiceContext, Drain, RunnerSettings, Bus], (context, drain, settings, bus) =>
  context.onStop(() => drain.wait(settings.MUSTER_DRAIN_SECONDS * 1000, () => bus.link.up), 'drain'),
);

/**
 * It runs once no request is answered any more: a call that this stops is never answered as cancelled, and its outcome is
 * unknown, as after a crash. The others hear of the retirement only when nothing is running here, and all is stored.
 */
const handOverOnStop = onStart(
  [
    ServiceContext,
    RunnerHooks,
    Clones,
    LanguageServers,
    Calls,
    Commands,
    Copies,
    LocalSavedFiles,
    Retirements,
    Drain,
    Bus,
    Load,
  ],
  (context, hooks, clones, languages, calls, commands, copies, saved, retirements, drain, bus, load) =>
    context.onStop(async () => {
      clones.stop();
      languages.stopAll();
      await Promise.all([
        calls.stopAll(),
        commands.stopBackground(),
        ...hooks.processOwners.map((owner) => owner.stopAll()),
      ]);
      await Promise.all([copies.storeAll(), saved.storeAll()]);
      drain.status = 'retired';
      beat(bus, load);
      await retirements.record(INCARNATION);
    }, 'handover'),
);

/** Answers workers and the gateway, tells them that this runner is alive, and stops in order. */
@Module({
  imports: [CallsModule, CopiesModule, SandboxModule],
  controllers: [
    PlacementController,
    RunnerController,
    WorkController,
    UploadsController,
    SavedOutputController,
    LeftoversController,
  ],
  providers: [
    provide(Drain, [Calls]),
    provide(SurroundingsReader, [Copies, Executor]),
    provide(Leftovers, [DATA_DIR, BlobStore, Copies]),
    provide(Retirements, [DATA_DIR]),
    factory(
      Load,
      [DATA_DIR, RunnerSettings, Copies, Shells, Drain],
      async (dataDir, ...parts) => new Load(await diskIdOf(dataDir), ...parts),
    ),
    reportLoad,
    clearUp,
    heartbeat,
    drainOnStop,
    handOverOnStop,
  ],
})
export class RunnerModule {}
