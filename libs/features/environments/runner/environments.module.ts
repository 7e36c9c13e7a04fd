import { BlobStore } from '@muster/blobs';
import {
  CallsModule,
  CONFINEMENT,
  Copies,
  CopiesModule,
  DATA_DIR,
  RunnerHooks,
  RunnerSettings,
} from '@muster/runner-kit';
import { factory, onStart, provide, repeating } from '@muster/service-kit';
import { Module } from '@nestjs/common';
import { setUpSpec } from '../tools/spec.ts';
import { EnvironmentsController } from './environments.controller.ts';
import { Environments } from './environments.ts';
import { Setups } from './setups.ts';
import { TeamToolchains } from './team-toolchains.ts';
import { Toolchains } from './toolchains.ts';

/** Toolchains, variables and each workspace's setup script. */
@Module({
  imports: [CallsModule, CopiesModule],
  controllers: [EnvironmentsController],
  providers: [
    factory(
      Toolchains,
      [DATA_DIR, RunnerSettings, BlobStore],
      (dataDir, settings, blobs) =>
        new Toolchains(dataDir, settings.MUSTER_SANDBOX !== 'none', new TeamToolchains(blobs)),
    ),
    repeating(
      { name: "following the team's toolchains", pauseMs: 5 * 60_000, awaitOnStop: false },
      [Toolchains],
      (toolchains) => toolchains.sync(),
    ),
    provide(Environments, [Toolchains, CONFINEMENT, DATA_DIR]),
    provide(Setups, [DATA_DIR, Copies, Toolchains]),
    onStart([RunnerHooks, Environments, Setups], (hooks, environments, setups) => {
      hooks.commandEnvironment = (settings, place, cache) => environments.equip(settings, place, cache);
      hooks.handlers.set(setUpSpec.name, (call) => setups.handlerFor(call));
    }),
  ],
})
export class EnvironmentsModule {}
